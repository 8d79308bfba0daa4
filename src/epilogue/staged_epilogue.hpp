// The epilogue that every family can use: any alpha, beta, output type, order and alignment.
#pragma once

#include "epilogue/store_scaled.hpp"
#include "iterator/fragment_iterator.hpp"

namespace tgblas {

// The threads that hold one tile's sums, and what they have to themselves.
struct EpilogueTeam {
  int thread = 0;
  int barrier = 0;
  isa::SharedAddress staging = 0;
};

// Sums are scaled as Value. C holds that type, or a real 16-bit Input.
template <class Input, class SumMap, OutputOrder order, class Value = Widened<Input>>
class StagedEpilogue {
  using Fragments = FragmentIterator<SumMap, Value, order>;

 public:
  static constexpr int shared_bytes = Fragments::shared_bytes;

  TG_DEVICE StagedEpilogue(const OutputMatrix& c, Scale<Value> scale, EpilogueTeam team)
      : c_(c), scale_(scale), team_(team) {}

  template <class Accumulators>
  TG_DEVICE void store(const Accumulators& sums, RowColumn tile) const {
    const Fragments fragments(team_.staging, team_.thread);
    TG_NO_UNROLL
    for (int slice = 0; slice < Fragments::slices; ++slice) {
      if (!starts_inside(tile, Fragments::origin(slice))) continue;
      isa::sync_group(team_.barrier, SumMap::threads);  // The staging memory is free.
      fragments.store(sums, slice);
      isa::sync_group(team_.barrier, SumMap::threads);
      TG_NO_UNROLL
      for (int strip = 0; strip < Fragments::strips; ++strip) {
        const RowColumn within = Fragments::origin(slice, strip);
        if (starts_inside(tile, within))
          store_strip(fragments.load(strip), {tile.row + within.row, tile.column + within.column});
      }
    }
  }

 private:
  [[nodiscard]] TG_DEVICE bool starts_inside(RowColumn tile, RowColumn within) const {
    return within.row < c_.extent.row - tile.row && within.column < c_.extent.column - tile.column;
  }

  TG_DEVICE void store_strip(const typename Fragments::Fragment& sums, RowColumn origin) const {
    using Map = typename Fragments::StripMap;
    if constexpr (sizeof(Input) == 2 && !is_complex_v<Input>) {
      if (c_.type != DataType::f32)
        return store_scaled<Input, order, Map>(c_, scale_, sums, origin, team_.thread);
    }
    store_scaled<Value, order, Map>(c_, scale_, sums, origin, team_.thread);
  }

  OutputMatrix c_;
  Scale<Value> scale_;
  EpilogueTeam team_;
};

}  // namespace tgblas
