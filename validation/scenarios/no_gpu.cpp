// Takes the place of the scenarios in a build without GPU code.
#include "scenarios/list.hpp"

namespace tgblas::validation::scenarios {

std::vector<Scenario> all_scenarios() { return {}; }

}  // namespace tgblas::validation::scenarios
