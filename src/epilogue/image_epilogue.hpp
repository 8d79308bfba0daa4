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

  // Drops what lies past the edge.
  TG_DEVICE void store(RowColumn at, Value sum) const {
    if (!contains(at)) return;
    const Value value = scaled(sum, address_of(at));
    if constexpr (sizeof(Output) == 2) {
      isa::store_shared(address_of(at), static_cast<std::uint16_t>(isa::round_pair<Output>(value, 0)));
    } else {
      isa::store_shared(address_of(at), value);
    }
  }

  // Whether store_pair() may be used.
  [[nodiscard]] TG_DEVICE bool takes_pairs() const {
    return (c_.address | c_.pitch_bytes | c_.extent.row * bytes_of<Output>) % (2 * sizeof(Output)) == 0;
  }

  // An even row and the next.
  TG_DEVICE void store_pair(RowColumn at, Value first, Value second) const {
    if (!contains(at)) return;
    const isa::SharedAddress address = address_of(at);
    isa::store_shared(address, packed<Output>(std::array{scaled(first, address),
                                                         scaled(second, address + bytes_of<Output>)}));
  }

 private:
  [[nodiscard]] TG_DEVICE bool contains(RowColumn at) const {
    return at.row < c_.extent.row && at.column < c_.extent.column;
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress address_of(RowColumn at) const {
    return c_.address + at.column * c_.pitch_bytes + at.row * bytes_of<Output>;
  }

  [[nodiscard]] TG_DEVICE Value scaled(Value sum, [[maybe_unused]] isa::SharedAddress address) const {
    if constexpr (reads_c) {
      return scale_(sum, widened_to<Value>(isa::load_shared<Output>(address)));
    } else {
      return scale_(sum);
    }
  }

  ImageOutput c_;
  Scale<Value> scale_;
};

}  // namespace tgblas
