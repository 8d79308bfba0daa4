#include "code_reserve.hpp"

#include <map>
#include <mutex>
#include <vector>

#include "isa/driver.hpp"
#include "isa/scratch_driver.hpp"

namespace tgblas::isa {
namespace {

// The driver takes memory for code in pieces of this size. One is freed at a time, or scratch would take the
// rest.
constexpr std::int64_t piece_bytes = 2 << 20;
constexpr int pieces = 4;

constinit std::mutex mutex;

// By context. Never destroyed: the program's static destructors may call us.
std::map<std::uint64_t, std::vector<void*>>& reserves() {
  static auto& all = *new std::map<std::uint64_t, std::vector<void*>>;
  return all;
}

}  // namespace

void reserve_room_for_code() {
  const std::optional<std::uint64_t> context = bound_context_id();
  if (!context) return;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = reserves().try_emplace(*context);
  for (int i = 0; is_new && i < pieces; ++i) {
    if (void* const memory = allocate_memory(piece_bytes)) entry->second.push_back(memory);
  }
}

bool release_some_room_for_code() {
  const std::optional<std::uint64_t> context = bound_context_id();
  if (!context) return false;
  const std::scoped_lock lock(mutex);
  std::vector<void*>& reserve = reserves()[*context];
  if (reserve.empty()) return false;
  free_memory(reserve.back());
  reserve.pop_back();
  return true;
}

}  // namespace tgblas::isa
