#include "scenarios/list.hpp"

namespace tgblas::validation::scenarios {

std::vector<Scenario> all_scenarios() {
  return {
      {.name = "scenarios/eight-threads", .run = eight_threads},
      {.name = "scenarios/eight-threads/cublas-handles", .run = eight_threads, .with_cublas = true},
      {.name = "scenarios/four-streams", .run = four_streams},
      {.name = "scenarios/four-streams/cublas-handles", .run = four_streams, .with_cublas = true},
      {.name = "scenarios/graphs-side-by-side", .run = graphs_side_by_side},
      {.name = "scenarios/many-graphs-and-streams", .run = many_graphs_and_streams},
      {.name = "scenarios/first-call-in-capture", .run = first_call_in_capture},
      {.name = "scenarios/graph-outlives-another", .run = graph_outlives_another},
      {.name = "scenarios/second-context", .run = second_context},
      {.name = "scenarios/green-context", .run = green_context},
      {.name = "scenarios/context-destroyed", .run = context_destroyed},
      {.name = "scenarios/stream-destroyed", .run = stream_destroyed},
      {.name = "scenarios/handles-at-exit", .run = handles_at_exit},
      {.name = "scenarios/fork-before-cuda", .run = fork_before_cuda},
      {.name = "scenarios/scratch/first-split-in-capture", .run = scratch_first_split_in_capture},
      {.name = "scenarios/scratch/first-repack-in-capture", .run = scratch_first_repack_in_capture},
      {.name = "scenarios/scratch/four-streams", .run = scratch_four_streams},
      {.name = "scenarios/scratch/default-streams", .run = scratch_default_streams},
      {.name = "scenarios/scratch/graph-branches", .run = scratch_graph_branches},
      {.name = "scenarios/scratch/graph-outlives-others", .run = scratch_graph_outlives_others},
      {.name = "scenarios/scratch/context-destroyed", .run = scratch_context_destroyed},
      {.name = "scenarios/scratch/many-graphs-and-streams", .run = scratch_many_graphs_and_streams},
      {.name = "scenarios/companions", .run = companions, .loads_cublas = true},
      {.name = "scenarios/dependent-launch", .run = dependent_launch, .alone = true},
      {.name = "scenarios/sms-taken", .run = sms_taken, .alone = true},
      {.name = "scenarios/create-and-destroy", .run = create_and_destroy, .alone = true},
      {.name = "scenarios/million-calls", .run = million_calls, .alone = true},
      {.name = "scenarios/memory-exhausted", .run = memory_exhausted, .alone = true},
  };
}

}  // namespace tgblas::validation::scenarios
