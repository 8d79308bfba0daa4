// Where the matrices live: a GPU, or the host for the simulator. Code above this runs on either.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "judge/inspection.hpp"
#include "judge/tally.hpp"

namespace tgblas::validation {

using Stream = void*;                                   // a cudaStream_t
using Memory = std::unique_ptr<void, void (*)(void*)>;  // on a 256-byte boundary

using Fence = std::shared_ptr<std::byte>;  // the first address past some memory; touching it faults

// Recorded work that can be replayed.
class Graph {
 public:
  virtual ~Graph() = default;
  virtual void launch() const = 0;
};

// All work goes to one stream, in order. Whatever waits for it throws ContextLost after a fault.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual std::string name() const = 0;
  virtual Stream stream() const = 0;
  virtual std::size_t free_bytes() const = 0;

  // Both throw OutOfMemory.
  virtual Memory allocate(std::size_t bytes) = 0;
  virtual Fence allocate_fenced(std::size_t bytes) = 0;

  // `source` is host memory, and may be reused on return.
  virtual void upload(void* destination, const void* source, std::size_t bytes) = 0;

  virtual void fill(const Contents& contents) = 0;
  virtual Tally inspect(const Inspection& inspection) = 0;
  virtual void wait() = 0;

  // A kernel that does next to nothing, and is launched in the ordinary way.
  virtual void launch_plain_kernel() = 0;

  // Records the work that `enqueue` puts on the stream. What it refers to must outlive the graph.
  virtual std::unique_ptr<Graph> capture(const std::function<void()>& enqueue) = 0;

  // Launches the graphs back to back, and returns the seconds that each took.
  virtual std::vector<double> time(const std::vector<const Graph*>& sequence) = 0;
};

std::unique_ptr<Machine> open_host();

// Null if there is no GPU. Throws if there is one that cannot be used.
std::unique_ptr<Machine> open_gpu();

// Whether the driver shows a GPU that the user has not hidden. Needs no CUDA.
bool gpu_is_installed();

}  // namespace tgblas::validation
