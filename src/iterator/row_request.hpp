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
// ahead of the main loop. Past the edge, and without a vector, they are zero.
template <class Value, class Patch>
class RowRequest {
  static constexpr bool may_be_narrow = std::is_same_v<Value, float>;

 public:
  using Values = std::array<Value, Patch::rows>;

  RowRequest() = default;

  // Floats may be stored as f16 or bf16. No other `type` is looked at.
  TG_DEVICE RowRequest(const RowVector& vector, int layer, int first_row, int rows,
                       DataType type = DataType::f32)
      : type_(type) {
    if (vector.data == nullptr) return;
    const std::byte* const data = vector.data + layer * vector.layer_bytes;
    if constexpr (may_be_narrow) {
      if (is_narrow()) {
        load<std::uint16_t>(data, first_row, rows);
        return;
      }
    }
    load<Raw>(data, first_row, rows);
  }

  [[nodiscard]] TG_DEVICE Values values() const {
    if constexpr (may_be_narrow) {
      Values values{};
      TG_UNROLL
      for (int i = 0; i < Patch::rows; ++i) values[i] = std::bit_cast<float>(raw_[i]);
      if (is_narrow()) {
        TG_UNROLL
        for (int i = 0; i < Patch::rows; ++i) {
          const auto bits = static_cast<std::uint16_t>(raw_[i]);
          values[i] = type_ == DataType::f16 ? isa::widen(Half{bits}) : isa::widen(BFloat16{bits});
        }
      }
      return values;
    } else {
      return raw_;
    }
  }

 private:
  using Raw = std::conditional_t<may_be_narrow, std::uint32_t, Value>;

  [[nodiscard]] TG_DEVICE bool is_narrow() const { return type_ <= DataType::bf16; }

  template <class T>
  TG_DEVICE void load(const std::byte* data, int first_row, int rows) {
    data += std::int64_t{first_row} * bytes_of<T>;
    TG_UNROLL
    for (int i = 0; i < Patch::rows; ++i) {
      if (Patch::row_offset(i) < rows - first_row)
        raw_[i] = isa::load_global<T>(data + Patch::row_offset(i) * bytes_of<T>);
    }
  }

  DataType type_ = DataType::f32;
  std::array<Raw, Patch::rows> raw_{};
};

}  // namespace tgblas
