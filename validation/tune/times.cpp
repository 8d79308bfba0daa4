#include "times.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "bench/case_file.hpp"
#include "bench/delimited.hpp"

namespace tgblas::validation {

std::vector<TimedProblem> read_times(const std::string& path) {
  const std::ifstream file(path);
  std::ostringstream contents;
  contents << file.rdbuf();
  const std::string text = contents.str();
  RecordReader reader(text, ',');
  const std::optional<Record> header = reader.next();
  if (!header) throw std::runtime_error(path + " is missing or empty");

  // Each line is also a line of a case file.
  const std::vector<BenchCase> cases = parse_cases(text, path);
  std::vector<TimedProblem> problems;
  for (const BenchCase& named : cases) {
    const Record record = reader.next().value();
    const auto field = [&](std::string_view column) {
      const auto found = std::ranges::find(header->fields, column);
      if (found == header->fields.end())
        throw std::runtime_error(path + " is not from the sweep: it has no column " + std::string(column));
      return record.fields.at(found - header->fields.begin());
    };
    const auto number = [&](std::string_view column) { return std::stoi(field(column)); };
    if (number("chosen") == 1) {
      const DeviceFacts device{90,
                               number("sms"),
                               227 * 1024,
                               228 * 1024,
                               number("sms_in_fours"),
                               number("sms_in_threes"),
                               number("dram_gb_per_second")};
      problems.push_back({named.name + ' ' + named.gemm.name(),
                          problem_of(named.gemm, {}),
                          device,
                          {},
                          std::stod(field("cublas_us")) / 1e6});
    }
    const auto kernel = std::ranges::find(kernel_table(), field("kernel"), &Kernel::name);
    if (kernel == kernel_table().end() || problems.empty()) continue;
    const Schedule schedule{.cluster = {number("cluster_m"), number("cluster_n"), number("cluster_k")},
                            .blocks = number("blocks"),
                            .band = number("band"),
                            .splits = number("splits"),
                            .stages = number("stages"),
                            .portion_bytes = number("portion_bytes"),
                            .blocks_ahead = number("blocks_ahead")};
    problems.back().plans.push_back(
        {{.kernel = &*kernel, .schedule = schedule}, number("repacks") == 1, std::stod(field("us")) / 1e6});
  }
  std::erase_if(problems, [](const TimedProblem& timed) { return timed.plans.empty(); });
  return problems;
}

}  // namespace tgblas::validation
