// The scenarios. Each runs in a process of its own, and throws if it fails.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace tgblas::validation::scenarios {

// The machine does not allow the scenario, which says nothing against tgblas.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Scenario {
  std::string name;
  void (*run)();
  bool alone = false;         // it depends on the device's timing or memory, so no other runs beside it
  bool with_cublas = false;   // cuBLAS is loaded first, so the handles are cuBLAS's
  bool loads_cublas = false;  // itself, later
};

// Empty in a build without GPU code.
std::vector<Scenario> all_scenarios();

// concurrency.cpp
void eight_threads();
void four_streams();
void graphs_side_by_side();
void many_graphs_and_streams();

// lifetimes.cpp
void first_call_in_capture();
void graph_outlives_another();
void second_context();
void green_context();
void context_destroyed();
void stream_destroyed();
void handles_at_exit();
void fork_before_cuda();

// own_scratch.cpp
void scratch_first_split_in_capture();
void scratch_first_repack_in_capture();
void scratch_four_streams();
void scratch_default_streams();
void scratch_graph_branches();
void scratch_graph_outlives_others();
void scratch_context_destroyed();
void scratch_many_graphs_and_streams();

// neighbours.cpp
void dependent_launch();
void sms_taken();

// companions.cpp
void companions();

// memory.cpp
void create_and_destroy();
void million_calls();
void memory_exhausted();

}  // namespace tgblas::validation::scenarios
