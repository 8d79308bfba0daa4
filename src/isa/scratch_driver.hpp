// What it takes to own device memory: allocation, and a view of who can still be using it.
// Nothing here synchronises but free_memory(), and all of it is legal during any stream capture.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "isa/driver.hpp"

namespace tgblas::isa {

// On a 256-byte boundary, or null. It ends with the context at the latest.
void* allocate_memory(std::int64_t bytes);
void free_memory(void* memory);

// Where a stream's work goes: to the device, or into a graph. No id is ever reused.
struct Destination {
  bool is_graph = false;
  std::uint64_t id = 0;  // of the capture, or else of the stream
};

// Nothing if the stream is unusable.
std::optional<Destination> destination_of(Stream stream);

// For a stream that is not capturing. An event outlives its stream.
using Event = void*;
bool record_event(Event& event, Stream stream);  // makes the event if it is null
bool has_happened(Event event);

// For a stream that is.
using GraphNode = void*;
GraphNode last_node(Stream stream);  // null unless there is just one

// Whether the stream's next node will depend on `node`, directly or not. False if in doubt.
bool comes_after(Stream stream, GraphNode node);

// Sets `released`, from any thread, once the graph and all its copies are destroyed and have finished.
// If that cannot be arranged, this returns false, and sets it now or soon.
bool release_with_graph(Stream stream, std::atomic<bool>& released);

}  // namespace tgblas::isa
