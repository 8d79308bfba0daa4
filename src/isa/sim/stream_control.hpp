// A simulated launch has finished when it returns. These let a test pretend otherwise, so that the
// bookkeeping of scratch memory meets busy streams, graphs and a full device. Any address is a stream.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "isa/driver.hpp"

namespace tgblas::isa::sim {

// Events recorded on the stream do not happen while this lives.
class BusyStream {
 public:
  explicit BusyStream(Stream stream);
  BusyStream(const BusyStream&) = delete;
  BusyStream& operator=(const BusyStream&) = delete;
  ~BusyStream();

 private:
  Stream stream_;
};

// The stream is destroyed, and a new one gets its address.
void replace_stream(Stream stream);

// Launches still run at once, and there is no replay.
class Graph {
 public:
  // Starts to capture these streams, as parallel branches.
  explicit Graph(std::vector<Stream> streams);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  // The stream's next node starts a new branch, as after cudaStreamUpdateCaptureDependencies.
  void drop_dependencies(Stream stream);
  void end_capture();

  // Like the body of a conditional node, it takes no user object.
  bool refuses_user_objects = false;
  std::vector<std::atomic<bool>*> user_objects;

 private:
  std::vector<Stream> streams_;
};

// No allocation succeeds while this lives.
class FullDevice {
 public:
  FullDevice();
  FullDevice(const FullDevice&) = delete;
  FullDevice& operator=(const FullDevice&) = delete;
  ~FullDevice();
};

}  // namespace tgblas::isa::sim
