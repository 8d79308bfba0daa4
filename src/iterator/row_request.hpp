// One thread's part of a vector that has a value for each row of C, such as the bias.
#pragma once

#include <bit>

#include "iterator/elements.hpp"

namespace tgblas {

struct RowVector {
  const std::byte* data = nullptr;
  std::int64_t layer_bytes = 0;
};

// Loads the values for a patch's rows. Nothing waits for them before values(), so they can be asked for
// ahead of the main loop. Past the edge, and until they are loaded, they are zero.
template <class Value, class Patch>
class RowRequest {
  static constexpr bool may_be_narrow = std::is_same_v<Value, float>;

 public:
  using Values = std::array<Value, Patch::rows>;

  // Floats may be stored as f16 or bf16. For other values, `type` is not looked at.
  TG_DEVICE explicit RowRequest(DataType type = DataType::f32) : type_(type) {}

  TG_DEVICE void load(const RowVector& vector, int layer, int first_row, int rows) {
    const std::byte* const data = vector.data + layer * vector.layer_bytes;
    if constexpr (may_be_narrow) {
      if (type_ != DataType::f32) return load_as<std::uint16_t>(data, first_row, rows);
    }
    load_as<Raw>(data, first_row, rows);
  }

  [[nodiscard]] TG_DEVICE Values values() const {
    if constexpr (may_be_narrow) {
      const int shift = type_ == DataType::bf16 ? 16 : 0;
      Values values{};
      TG_UNROLL
      for (int i = 0; i < Patch::rows; ++i) {
        // Both, since a choice between values costs less than a jump.
        const float of_half = isa::widen(Half{static_cast<std::uint16_t>(raw_[i])});
        const auto of_others = std::bit_cast<float>(raw_[i] << shift);
        values[i] = type_ == DataType::f16 ? of_half : of_others;
      }
      return values;
    } else {
      return raw_;
    }
  }

 private:
  using Raw = std::conditional_t<may_be_narrow, std::uint32_t, Value>;

  template <class T>
  TG_DEVICE void load_as(const std::byte* data, int first_row, int rows) {
    data += std::int64_t{first_row} * bytes_of<T>;
    TG_UNROLL
    for (int i = 0; i < Patch::rows; ++i) {
      if (Patch::row_offset(i) < rows - first_row)
        raw_[i] = isa::load_global<T>(data + Patch::row_offset(i) * bytes_of<T>);
    }
  }

  DataType type_;
  std::array<Raw, Patch::rows> raw_{};
};

}  // namespace tgblas
