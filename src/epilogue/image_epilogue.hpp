// Scales sums into one matrix of C's BatchImage, which holds the old C if beta needs it.
#pragma once

#include "epilogue/scale.hpp"
#include "iterator/image_iterator.hpp"

namespace tgblas {

template <class Output, bool reads_c>
class ImageEpilogue {
 public:
  using Value = Widened<Output>;

  TG_DEVICE ImageEpilogue(isa::SharedAddress address, int pitch_bytes, RowColumn extent,
                          const Scale<Value>& scale)
      : address_(address), pitch_bytes_(pitch_bytes), extent_(extent), scale_(scale) {}

  [[nodiscard]] TG_DEVICE bool contains(RowColumn at) const {
    return at.row < extent_.row && at.column < extent_.column;
  }

  // Whether C's columns are whole, aligned vectors of `count` elements.
  template <int count>
  [[nodiscard]] TG_DEVICE bool takes_vectors() const {
    return (address_ | pitch_bytes_ | extent_.row * bytes_of<Output>) % (count * sizeof(Output)) == 0;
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
    return address_ + at.column * pitch_bytes_ + at.row * bytes_of<Output>;
  }

  isa::SharedAddress address_;
  int pitch_bytes_;
  RowColumn extent_;
  Scale<Value> scale_;
};

template <class Input, class Value>
using NarrowOutputOf = std::conditional_t<sizeof(Input) == 2 && !is_complex_v<Input>, Input, Value>;

// What all the matrices of C have in common. Their elements are `Narrow` or else `Value`.
template <class Narrow, class Value>
struct ImageOutput {
  Scale<Value> scale;
  int element_bytes = 0;
  int pitch_bytes = 0;
  RowColumn extent;
  int offset = 0;

  // The part from `origin` on, for a thread that will store to many entries.
  [[nodiscard]] TG_DEVICE ImageOutput from(RowColumn origin) const {
    return {scale,
            element_bytes,
            pitch_bytes,
            {isa::pinned(extent.row - origin.row), isa::pinned(extent.column - origin.column)},
            isa::pinned(offset + origin.column * pitch_bytes + origin.row * element_bytes)};
  }

  // Calls `use` with the ImageEpilogue for one entry.
  template <class Use>
  TG_DEVICE void with_epilogue(isa::SharedAddress entry, const Use& use) const {
    const auto use_for = [&]<class Output>(Output) {
      if (scale.reads_c()) {
        use(ImageEpilogue<Output, true>(entry + offset, pitch_bytes, extent, scale));
      } else {
        use(ImageEpilogue<Output, false>(entry + offset, pitch_bytes, extent, scale));
      }
    };
    if (std::is_same_v<Narrow, Value> || element_bytes == bytes_of<Narrow>) {
      use_for(Narrow{});
    } else {
      use_for(Value{});
    }
  }
};

}  // namespace tgblas
