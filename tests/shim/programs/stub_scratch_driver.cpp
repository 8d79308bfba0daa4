// isa/scratch_driver.hpp beside stub_driver.cpp: no stream captures, and no work ever finishes.
// Unlike the simulator's, it takes no lock.
#include <cstdlib>

#include "isa/scratch_driver.hpp"

namespace tgblas::isa {

void* allocate_memory(std::int64_t bytes) { return std::aligned_alloc(256, bytes); }
void free_memory(void* memory) { std::free(memory); }

std::optional<Destination> destination_of(Stream stream) {
  return Destination{.id = reinterpret_cast<std::uintptr_t>(stream)};
}

bool record_event(Event& /*event*/, Stream /*stream*/) { return true; }
bool has_happened(Event /*event*/) { return false; }
GraphNode last_node(Stream /*stream*/) { return nullptr; }
bool comes_after(Stream /*stream*/, GraphNode /*node*/) { return false; }

bool release_with_graph(Stream /*stream*/, std::atomic<bool>& released) {
  released = true;
  return false;
}

}  // namespace tgblas::isa
