// The time of each schedule of one tiled or gathering hopper row. A row has up to twelve, so all that they
// share is worked out once.
#pragma once

#include "select/hopper_cost.hpp"

namespace tgblas {

class HopperRowModel {
 public:
  HopperRowModel(const HopperModel& model, const KernelRow& kernel);

  // `sm_count` is what the schedule's clusters can fill.
  [[nodiscard]] float cycles(const Schedule& schedule, int sm_count) const;

 private:
  // What TMA is asked for in a stage, of one operand.
  struct Load {
    float rows;       // weighted by their effort
    float tiles;      // that the operand fills, or 0 if none is filled with zeros
    float multicast;  // times L2's time for those rows, if a cluster shares them
  };

  struct Grid {
    float down;  // in clusters
    float across;
    float sms;
    float waves;
  };

  // How a tile's sums reach C.
  struct Ending {
    float leaving;
    float fusing;
    bool is_staged;  // and so cannot hide behind the next tile
  };

  [[nodiscard]] Load load_of(const HopperModel::Side& side, int tile_rows) const;
  [[nodiscard]] float asked_rows(const Load& load, float clusters, int cluster_size, int sharers,
                                 float waves) const;
  // The cycles for a stage's requests: in an SM's TMA or in L2, whichever is slower.
  [[nodiscard]] float asking(const Schedule& schedule, const Grid& grid) const;
  [[nodiscard]] float gathered_stage(float multiply) const;
  [[nodiscard]] float gathered_tile() const;
  [[nodiscard]] Ending ending(bool splits) const;

  const HopperModel* model_;
  const HopperCosts* costs_;
  const KernelRow* kernel_;
  bool gathers_;
  int tiles_down_;
  int tiles_across_;
  float k_tiles_;
  float short_share_;
  Load a_;
  Load b_;
  Ending unsplit_;
  float written_bytes_;  // of an entry, weighted likewise

  // In cycles.
  float start_;
  float between_tiles_;
  float multiplying_;  // a stage
  float receiving_;    // one
  float producing_;    // a tile, besides its stages
  float narrowness_;   // times a stage
};

}  // namespace tgblas
