// A real descriptor may be a copy, or have been set out of our sight, so it is read back in full at
// each call. Its library may be newer than tgblas: it is asked once which attributes it has.
#include "shim/lt/attributes.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "core/check.hpp"
#include "shim/lt/attribute_tables.hpp"

namespace tgblas::shim::lt {
namespace {

constexpr int most_attributes = 128;  // cuBLAS 13's highest number is 38

using Getter = cublasStatus_t(void* object, int id, void* value, std::size_t bytes, std::size_t* written);
using Value = std::array<std::byte, sizeof(cublasLtMatmulDescOpaque_t)>;  // no attribute is longer

std::span<const Attribute> table_of(Kind kind) { return attribute_tables.at(static_cast<std::size_t>(kind)); }

const Attribute* find(Kind kind, int id) {
  const auto table = table_of(kind);
  const auto found = std::ranges::find(table, id, &Attribute::id);
  return found != table.end() ? &*found : nullptr;
}

Error unknown_attribute(int id) {
  return broken_rule("attr", std::to_string(id), "be an attribute that tgblas knows");
}

Error wrong_size(std::size_t bytes, std::size_t right) {
  return broken_rule("sizeInBytes", std::to_string(bytes),
                     "be the attribute's size, " + std::to_string(right));
}

Obstacle is_set(const Attribute* known, int id) {
  if (known == nullptr) return {.subject = "'s attributes", .rule = "not include number", .bound = id};
  return {.subject = "'s attributes", .rule = "not include ", .name = known->name};
}

// The attributes that one library has for one kind of descriptor.
struct Catalogue {
  struct Item {
    int id;
    std::size_t bytes;
    const Attribute* known;
    std::vector<std::byte> initial;
  };

  const CublasLibrary* library;
  Kind kind;
  Getter* get = nullptr;
  std::vector<Item> items{};
  Catalogue* older = nullptr;
};
constinit std::atomic<Catalogue*> newest = nullptr;  // The list only grows, so readers need no protection.

// Returns the library's getter for it, or null.
Getter* make_blank(const CublasLibrary& library, Kind kind, cublasLtMatmulDescOpaque_t* blank) {
  const auto init = [&](Routine routine, Routine getter, auto... arguments) {
    const bool made = library.call(routine, static_cast<void*>(blank), sizeof *blank, arguments...) ==
                      CUBLAS_STATUS_SUCCESS;
    return made ? library.address<Getter>(getter) : nullptr;
  };
  using enum Routine;
  constexpr std::int64_t one = 1;
  switch (kind) {
    case Kind::operation:
      return init(cublasLtMatmulDescInit_internal, cublasLtMatmulDescGetAttribute, CUBLAS_COMPUTE_32F,
                  CUDA_R_32F);
    case Kind::layout:
      return init(cublasLtMatrixLayoutInit_internal, cublasLtMatrixLayoutGetAttribute, CUDA_R_32F, one, one,
                  one);
    case Kind::preference:
      return init(cublasLtMatmulPreferenceInit_internal, cublasLtMatmulPreferenceGetAttribute);
    case Kind::transform:
      return init(cublasLtMatrixTransformDescInit_internal, cublasLtMatrixTransformDescGetAttribute,
                  CUDA_R_32F);
    default:
      return nullptr;  // Emulation that is tuned for cuBLAS is left to it.
  }
}

const Catalogue& catalogue_of(const CublasLibrary& library, Kind kind) {
  for (const Catalogue* known = newest; known != nullptr; known = known->older) {
    if (known->library == &library && known->kind == kind) return *known;
  }
  cublasLtMatmulDescOpaque_t blank{};
  auto* const catalogue =
      new Catalogue{.library = &library, .kind = kind, .get = make_blank(library, kind, &blank)};
  for (int id = 0; id < most_attributes && catalogue->get != nullptr; ++id) {
    std::size_t bytes = 0;
    if (catalogue->get(&blank, id, nullptr, 0, &bytes) != CUBLAS_STATUS_SUCCESS) continue;
    std::vector<std::byte> initial(std::min(bytes, sizeof(Value)));
    catalogue->get(&blank, id, initial.data(), initial.size(), &bytes);
    // A number does not mean the same in every version: 38 has 4 bytes in cuBLAS 12, and 8 in 13.
    const Attribute* known = find(kind, id);
    if (known != nullptr && known->bytes != bytes) known = nullptr;
    catalogue->items.push_back({id, initial.size(), known, std::move(initial)});
  }
  catalogue->older = newest;
  while (!newest.compare_exchange_weak(catalogue->older, catalogue)) {
  }
  return *catalogue;
}

MaybeObstacle read_real(const Catalogue& catalogue, void* raw, std::byte* object) {
  constexpr Obstacle unreadable = unserved("", {}, "be one whose attributes tgblas can read");
  if (catalogue.get == nullptr) return unreadable;
  MaybeObstacle obstacle;
  Value other;  // NOLINT(cppcoreguidelines-init-variables): filled before each use
  for (const auto& [id, bytes, known, initial] : catalogue.items) {
    const bool is_served = known != nullptr && known->is_served;
    std::byte* const value = is_served ? object + known->offset : other.data();
    std::size_t written = 0;
    if (catalogue.get(raw, id, value, bytes, &written) != CUBLAS_STATUS_SUCCESS) return unreadable;
    if (!is_served && !obstacle && std::memcmp(value, initial.data(), bytes) != 0)
      obstacle = is_set(known, id);
  }
  return obstacle;
}

MaybeObstacle read_own(Kind kind, const std::byte* raw, std::byte* object, std::size_t bytes) {
  MaybeObstacle obstacle;
  for (const Attribute& attribute : table_of(kind)) {
    if (attribute.is_served || obstacle) continue;
    if (std::memcmp(raw + attribute.offset, object + attribute.offset, attribute.bytes) != 0)
      obstacle = is_set(&attribute, attribute.id);
  }
  std::memcpy(object, raw, bytes);
  return obstacle;
}

}  // namespace

MaybeError set_attribute(Kind kind, void* own, int id, const void* value, std::size_t bytes) {
  const Attribute* attribute = find(kind, id);
  if (attribute == nullptr) return unknown_attribute(id);
  if (bytes != attribute->bytes) return wrong_size(bytes, attribute->bytes);
  if (auto error = check_pointer("buf", value, 1)) return error;
  std::memcpy(static_cast<std::byte*>(own) + attribute->offset, value, bytes);
  return {};
}

MaybeError get_attribute(Kind kind, const void* own, int id, void* value, std::size_t bytes,
                         std::size_t* written) {
  const Attribute* attribute = find(kind, id);
  if (attribute == nullptr) return unknown_attribute(id);
  return give_value(static_cast<const std::byte*>(own) + attribute->offset, attribute->bytes, value, bytes,
                    written);
}

MaybeError give_value(const void* from, std::size_t from_bytes, void* value, std::size_t bytes,
                      std::size_t* written) {
  if (bytes == 0) {
    if (auto error = check_pointer("sizeWritten", written, 1)) return error;
  } else {
    if (bytes != from_bytes) return wrong_size(bytes, from_bytes);
    if (auto error = check_pointer("buf", value, 1)) return error;
    std::memcpy(value, from, bytes);
  }
  if (written != nullptr) *written = from_bytes;
  return {};
}

MaybeObstacle read_object(Kind kind, const void* raw, const CublasLibrary* likely_maker, void* object,
                          std::size_t bytes) {
  if (raw == nullptr) return invalid("", {}, "not be null");
  auto* const target = static_cast<std::byte*>(object);
  if (first_word(raw) == tag_of(kind))
    return read_own(kind, static_cast<const std::byte*>(raw), target, bytes);
  const CublasLibrary* maker = is_own(raw) ? nullptr : maker_of(raw, likely_maker);
  if (maker == nullptr) return invalid("", {}, "come from its own Create or Init routine");
  return read_real(catalogue_of(*maker, kind), const_cast<void*>(raw), target);
}

}  // namespace tgblas::shim::lt
