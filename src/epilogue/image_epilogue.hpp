// Scales sums into one matrix of C's BatchImage, which holds the old C if beta needs it.
#pragma once

#include "epilogue/scale.hpp"
#include "iterator/image_iterator.hpp"

namespace tgblas {

struct ImageOutput {
  isa::SharedAddress address = 0;
  int pitch_bytes = 0;
  RowColumn extent;
};

template <class Output, bool reads_c>
class ImageEpilogue {
 public:
  using Value = Widened<Output>;

  TG_DEVICE ImageEpilogue(const ImageOutput& c, const Scale<Value>& scale) : c_(c), scale_(scale) {}

  [[nodiscard]] TG_DEVICE bool contains(RowColumn at) const {
    return at.row < c_.extent.row && at.column < c_.extent.column;
  }

  // Whether C's columns are whole, aligned vectors of `count` elements.
  template <int count>
  [[nodiscard]] TG_DEVICE bool takes_vectors() const {
    return (c_.address | c_.pitch_bytes | c_.extent.row * bytes_of<Output>) % (count * sizeof(Output)) == 0;
  }

  template <std::size_t count>
  TG_DEVICE void store_vector(RowColumn at, std::array<Value, count> sums) const {
    isa::Words<count * sizeof(Output)> old{};
    if constexpr (reads_c) old = isa::load_shared<decltype(old)>(address_of(at));
    TG_UNROLL
    for (std::size_t i = 0; i < count; ++i) {
      sums[i] = reads_c ? scale_(sums[i], element<Output>(old, static_cast<int>(i))) : scale_(sums[i]);
    }
    isa::store_shared(address_of(at), packed<Output>(sums));
  }

  // Apart from put(), so that a thread which holds a sum twice can scale both before it stores either.
  [[nodiscard]] TG_DEVICE Value scaled([[maybe_unused]] RowColumn at, Value sum) const {
    if constexpr (reads_c) {
      return scale_(sum, widened_to<Value>(isa::load_shared<Output>(address_of(at))));
    } else {
      return scale_(sum);
    }
  }

  TG_DEVICE void put(RowColumn at, Value value) const {
    if constexpr (sizeof(Output) == 2) {
      isa::store_shared(address_of(at), static_cast<std::uint16_t>(isa::round_pair<Output>(value, 0)));
    } else {
      isa::store_shared(address_of(at), value);
    }
  }

 private:
  [[nodiscard]] TG_DEVICE isa::SharedAddress address_of(RowColumn at) const {
    return c_.address + at.column * c_.pitch_bytes + at.row * bytes_of<Output>;
  }

  ImageOutput c_;
  Scale<Value> scale_;
};

}  // namespace tgblas
