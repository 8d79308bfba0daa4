// Among the plans that may run, the selector takes the kind that is fast.
#include "problems.hpp"
#include "select/cost_model.hpp"

namespace tgblas {

TEST_CASE("each chip gets its own family for a large half-precision GEMM") {
  const Problem problem = problem_of(f16, 4096, 4096, 4096);
  CHECK(matches(*plan_for(problem, v100).kernel, "volta"));
  CHECK(matches(*plan_for(problem, t4).kernel, "mma_sync_sm75"));
  CHECK(matches(*plan_for(problem, a100).kernel, "mma_sync_sm80"));
  CHECK(matches(*plan_for(problem, h100).kernel, "hopper"));
  CHECK(matches(*plan_for(problem, rtx_5090).kernel, "mma_sync_sm80"));
}

TEST_CASE("each awkward kind of shape gets the plan that is made for it") {
  const Preferences roomy{.workspace_bytes = 128 << 20};
  const Problem unaligned = problem_of(f16, 4096, 4096, 4096, 0, 1);
  CHECK(matches(*plan_for(unaligned, h100).kernel, "hopper_gather"));
  CHECK(plan_for(unaligned, h100, roomy).repack.copies());
  // Memory is the limit here, so a copy would only add to it.
  CHECK_FALSE(plan_for(batch_of(problem_of(f16, 64, 197, 197), 768), h100, roomy).repack.copies());

  for (const Problem& decode : {problem_of(f16, 4096, 8, 4096, 2), problem_of(f16, 8, 4096, 4096, 2)}) {
    const Plan plan = plan_for(decode, h100, roomy);
    CHECK(matches(*plan.kernel, "skinny_hopper"));
    CHECK(plan.schedule.cluster.k > 1);
    CHECK(plan.schedule.splits == 1);
  }
  CHECK(matches(*plan_for(batch_of(problem_of(f32, 4, 4, 4), 200000), h100).kernel, "tiny"));
  CHECK(matches(*plan_for(problem_of(f32, 3, 2000000, 3), h100).kernel, "tiny"));
}

TEST_CASE("a long, thin problem in floats goes to the tensor cores for doubles, unless it is pedantic") {
  Problem thin = problem_of(f32, 333824, 27, 27);
  CHECK(matches(*plan_for(thin, h100).kernel, "tiny_sm90"));
  thin.pedantic = true;
  CHECK_FALSE(uses_tensor_cores(plan_for(thin, h100).kernel->config));
}

TEST_CASE("a batch without gaps gets a packed row, unless its entries are too small for a warp") {
  const auto is_packed_for = [](const Problem& problem) {
    return is_packed(plan_for(problem, h100).kernel->config);
  };
  for (const bool arrays : {false, true}) {
    CHECK(is_packed_for(batch_of(problem_of(f32, 23, 23, 23), 3000, arrays)));
    CHECK(is_packed_for(batch_of(problem_of(f16, 13, 13, 13), 30000, arrays)));
    CHECK_FALSE(is_packed_for(batch_of(problem_of(f16, 4, 4, 4), 200000, arrays)));
  }
  Problem pedantic = batch_of(problem_of(f32, 23, 23, 23), 3000);
  pedantic.pedantic = true;
  CHECK(matches(*plan_for(pedantic, h100).kernel, "tiny_simt"));
  pedantic.input = pedantic.output = DataType::c32;
  pedantic.compute = Compute::c32;
  CHECK(matches(*plan_for(pedantic, h100).kernel, "tiny_simt"));
}

TEST_CASE("a tile is narrowed or turned to fill the last wave") {
  const Plan narrowed = plan_for(problem_of(f16, 44 * 128, 3 * 144, 4096, 2), h100);
  CHECK(narrowed.kernel->config.tile == Shape{128, 144, 64});
  Problem problem = problem_of(f16, 3 * 144, 44 * 128, 4096, 2);
  CHECK(plan_for(problem, h100).kernel->config.tile == Shape{144, 128, 64});
  // A turned tile has no fast way to read C.
  constexpr float one = 1;
  problem.scalars = {&one, &one};
  CHECK_FALSE(plan_for(problem, h100).kernel->config.turned);
}

TEST_CASE("a tile of about 10,000 elements goes to one consumer, whose wgmma is wide") {
  const GemmConfig tile = unturned(plan_for(problem_of(f16, 768, 1536, 3456, 1), h200).kernel->config);
  CHECK(tile.tile == Shape{64, 160, 64});
}

TEST_CASE("a long call takes every SM in pairs rather than fewer in fours") {
  CHECK(plan_for(problem_of(f16, 3000, 3000, 3000), h200).schedule.blocks == h200.sm_count);
}

TEST_CASE("with less bandwidth, that call keeps its fours") {
  const Shape cluster = plan_for(problem_of(f16, 3000, 3000, 3000), h100).schedule.cluster;
  CHECK(cluster.m * cluster.n == 4);
}

TEST_CASE("where both sides are short, a skinny tile lies along the better aligned one") {
  for (const DeviceFacts& device : {h100, h200}) {
    const Plan plan = plan_for(problem_of(f16, 122, 52, 5792, 1), device);
    CHECK_FALSE(plan.repack.copies());
    CHECK(plan.kernel->config.tile.n > plan.kernel->config.tile.m);
  }
}

TEST_CASE("a pair gains more by multicasting the operand whose requests L2 can merge less") {
  const Problem problem = problem_of(f16, 1024, 1024, 3072);
  const Kernel& kernel = *plan_for(problem, h100, {.kernel = "hopper_64x128x64"}).kernel;
  const Schedules schedules(kernel, problem, h100, h100.sm_count);
  const auto cycles_in = [&](Shape cluster) {
    const Schedule* const found = std::ranges::find(schedules, cluster, &Schedule::cluster);
    REQUIRE(found != schedules.end());
    return CostModel(problem, h100, h100.sm_count).cycles(kernel, *found);
  };
  CHECK(cycles_in({1, 2}) < cycles_in({2, 1}));
}

TEST_CASE("a large call that whole tiles fit gets neither clusters nor a turned tile") {
  for (int ops = 0; ops < 4; ++ops) {
    for (const auto& [m, n, k] : {std::array{8192, 4096, 6144}, {2048, 2048, 2048}}) {
      const Plan plan = plan_for(problem_of(f16, m, n, k, ops), h200);
      CHECK(plan.kernel->config.tile == Shape{128, 256, 64});
      CHECK(plan.schedule.cluster == Shape{});
    }
  }
}

TEST_CASE("a very long, thin problem with a short K is not given a skinny_hopper block for each tile") {
  for (int ops = 0; ops < 4; ++ops) {
    for (const Problem& thin : {problem_of(f16, 8, 1147904, 88, ops), problem_of(f16, 1865728, 24, 120, ops)})
      CHECK_FALSE(matches(*plan_for(thin, h200).kernel, "skinny_hopper"));
  }
}

TEST_CASE("TMA is not left to fill much of a thousand skinny tiles with zeros, past the end of K") {
  for (const Problem& thin :
       {problem_of(f16, 8, 95232, 48, 2), problem_of(f16, 47104, 8, 104), problem_of(f16, 62464, 8, 152)})
    CHECK_FALSE(matches(*plan_for(thin, h200).kernel, "skinny_hopper"));
}

TEST_CASE("a stream gets the tile whose grid leaves room for the next, or fills its places") {
  CHECK(plan_for(batch_of(problem_of(f16, 256, 2, 6528), 40, true), h200).kernel->config.tile.m == 128);
  CHECK(plan_for(batch_of(problem_of(f16, 128, 4, 1536), 264, true), h200).kernel->config.tile.m == 64);
}

TEST_CASE("a short K is not repacked for the sake of a tiled row that must scatter C") {
  const Plan plan = plan_for(problem_of(f16, 14115, 4530, 18, 2), h100, {.workspace_bytes = 128 << 20});
  CHECK(matches(*plan.kernel, "direct"));
}

TEST_CASE("a short stage wins large attention scores from the direct rows, and counts only without beta") {
  Problem scores = batch_of(problem_of(f16, 896, 896, 32, 2), 64);
  const Plan plan = plan_for(scores, h200);
  REQUIRE(plan.kernel->config.family == Family::hopper);
  const float beta = 1;
  scores.scalars.beta = &beta;
  CHECK(CostModel(scores, h200, h200.sm_count).cycles(*plan.kernel, plan.schedule) > plan.cycles);
}

TEST_CASE("lines off the sectors are not multicast both ways") {
  for (const int side : {2584, 2680, 3272}) {
    const Shape cluster = plan_for(problem_of(f16, side, side, side, 2), h200).schedule.cluster;
    CHECK(std::min(cluster.m, cluster.n) == 1);
  }
}

TEST_CASE("with a short K a tile is turned, unless its stores would cut C's sectors") {
  CHECK(plan_for(problem_of(f16, 12288, 7168, 48), h200).kernel->config.turned);
  CHECK_FALSE(plan_for(problem_of(f16, 12296, 7168, 48), h200).kernel->config.turned);
}

TEST_CASE("TMA is not left to fill half of a congruous skinny tile with zeros") {
  CHECK(plan_for(batch_of(problem_of(f16, 64, 8, 1152, 1), 852), h200).kernel->config.tile.m == 64);
}

TEST_CASE("whole panels in clusters of four can beat a narrowed tile that fills more SMs") {
  const Plan plan = plan_for(problem_of(f16, 768, 2304, 4096, 1), h100);
  CHECK(plan.kernel->config.tile == Shape{128, 128, 64});
  CHECK(plan.schedule.cluster.m * plan.schedule.cluster.n == 4);
}

TEST_CASE("a stream from DRAM is estimated by the card's own memory") {
  for (const Problem& stream : {problem_of(f16, 28672, 8, 4096, 2), problem_of(f16, 28672, 64, 4096, 2),
                                batch_of(problem_of(f32, 4, 4, 4), 2000000)}) {
    CHECK(plan_for(stream, h100).cycles > 1.1 * plan_for(stream, h200).cycles);
  }
}

TEST_CASE("a long, misaligned operand beside a short side is not left to a few gathering blocks") {
  const Plan plan = plan_for(problem_of(f16, 10106, 23, 4684, 2), h100, {.workspace_bytes = 128 << 20});
  CHECK(plan.schedule.blocks >= h100.sms_in_clusters_of_4);
}

TEST_CASE("a tiled lockstep row is asked about a stream only with a side over 16 that cp.async can copy") {
  Costs dear = fitted_costs;
  dear.hopper.gathering_launch = dear.skinny.launch = dear.gemv.launch = 1e9;
  const auto is_asked = [&](int short_side) {
    return matches(*plan_for(problem_of(f16, 12544, short_side, 3584, 3), h200, {.costs = &dear}).kernel,
                   "mma_sync");
  };
  CHECK(is_asked(34));
  CHECK_FALSE(is_asked(33));
  CHECK_FALSE(is_asked(2));
}

TEST_CASE("hundreds of skinny blocks are not left to ask L2 for the same lines of 16 bytes") {
  for (const Problem& stream : {problem_of(f16, 23040, 8, 4608, 3), problem_of(f16, 27904, 8, 3264, 1)})
    CHECK(matches(*plan_for(stream, h200).kernel, "hopper"));
}

TEST_CASE("an operand that L2 cannot hold is not copied for the sake of a narrow tile") {
  for (const Problem& stream : {problem_of(f16, 5678, 66, 12231, 1), problem_of(f16, 125, 9657, 5151, 3)})
    CHECK_FALSE(plan_for(stream, h200, {.workspace_bytes = 128 << 20}).repack.copies());
}

TEST_CASE("K is split where each scheduler would have one warp of plain floats") {
  const Preferences forced{.workspace_bytes = 128 << 20, .kernel = "simt_64x32x32"};
  CHECK(plan_for(problem_of(f32, 6656, 27, 5632, 2), h200, forced).schedule.splits > 1);
}

TEST_CASE("sm_90 does not trade float sums for a little time in such a stream") {
  for (int length = 2001; length < 24000; length += 997) {
    for (int ops = 0; ops < 4; ++ops)
      CHECK(plan_for(problem_of(f16acc16, 38, length, 1491, ops), h100).kernel->config.sum == DataType::f32);
  }
}

TEST_CASE("a slice of a chip has less DRAM, but as much for each SM") {
  constexpr DeviceFacts slice{90, 16, 227 * kib, 228 * kib, 16, 15, 419};
  const Problem tiny = batch_of(problem_of(f32, 4, 4, 4), 2000000);
  CHECK(plan_for(tiny, slice).cycles < 9 * plan_for(tiny, h100).cycles);
  CHECK(plan_for(problem_of(f64, 256, 256, 8192), slice, {.workspace_bytes = 32 << 20}).kernel->config.arch ==
        90);
}

TEST_CASE("the search goes on where the most hopeful tiles all need a wave more than was hoped") {
  for (int side = 2048; side <= 3072; side += 8) {
    const Problem square = problem_of(f16, side, side, side);
    INFO(side);
    CHECK(plan_for(square, h100).cycles <= 1.1 * plan_for(square, h100, {.kernel = "hopper"}).cycles);
  }
}

TEST_CASE(
    "a side of 64 is streamed by nearly every SM of an H200, even where whole tiles would fill only half") {
  const Plan plan = plan_for(problem_of(f16, 72 * 64, 64, 3584, 2), h200);
  CHECK(plan.schedule.blocks >= h200.sms_in_clusters_of_4);
}

TEST_CASE("a tiled row may take a side of 32 if K is short or its lines straddle cache lines") {
  CHECK(matches(*plan_for(problem_of(f16, 32, 14056, 192, 2), h100).kernel, "hopper"));
  CHECK(matches(*plan_for(problem_of(f16, 32, 6712, 4920, 2), h100).kernel, "hopper"));
  CHECK(matches(*plan_for(problem_of(f16, 32, 6144, 4096, 2), h100).kernel, "skinny"));
}

TEST_CASE("clusters of three do not count on every SM that clusters of four can fill") {
  const Plan plan = plan_for(problem_of(f16, 40 * 64, 64, 2544, 2), h100);
  CHECK_FALSE((plan.schedule.cluster.k == 3 && plan.schedule.stages > 3));
}

TEST_CASE("clusters of six do not count on every SM that clusters of four can fill") {
  const Plan plan = plan_for(problem_of(f16, 1, 294, 2825, 2), h200, {.kernel = "small_16x16x512"});
  CHECK(plan.schedule.cluster.k > 1);
  CHECK(plan.schedule.blocks <= 102);  // the most that such a card holds in sixes
}

TEST_CASE("a few outputs with a long K take one round of loads") {
  const Plan plan = plan_for(problem_of(f16, 5, 1, 13717, 2), h200, {.workspace_bytes = 128 << 20});
  CHECK(matches(*plan.kernel, "gemv"));
  CHECK(plan.schedule.cluster.k * plan.kernel->config.tile.k >= 13717);
}

TEST_CASE("a brief call that TMA cannot address gets a small row") {
  const Preferences roomy{.workspace_bytes = 128 << 20};
  CHECK(matches(*plan_for(problem_of(f16, 221, 35, 77), h100, roomy).kernel, "small"));
  const Plan long_k = plan_for(problem_of(f16, 3, 58, 2523, 2), h100, roomy);
  CHECK(matches(*long_k.kernel, "small"));
  CHECK(long_k.schedule.cluster.k > 1);
  CHECK_FALSE(matches(*plan_for(problem_of(f16, 224, 536, 8), h100, roomy).kernel, "small"));
  CHECK_FALSE(matches(*plan_for(problem_of(f16, 1023, 1023, 1023), h100, roomy).kernel, "small"));
}

TEST_CASE("a stream to or from DRAM that TMA would be slow at goes through registers") {
  const Preferences roomy{.workspace_bytes = 128 << 20};
  CHECK(matches(*plan_for(problem_of(f16, 14466, 9650, 7, 3), h100, roomy).kernel, "direct"));
  CHECK(matches(*plan_for(problem_of(f16, 9035, 1, 1331, 2), h100, roomy).kernel, "gemv"));
  CHECK(matches(*plan_for(problem_of(f16, 1, 7465, 3906, 3), h100, roomy).kernel, "gemv"));
  // Their pitches in bytes are ints.
  CHECK_FALSE(choose(problem_of(f16, 64, 64, 8, 2, 1 << 30), h100, {.kernel = "direct"}));
  CHECK_FALSE(choose(problem_of(f16, 64, 2, 999, 2, 1 << 30), h100, {.kernel = "gemv"}));
  Problem backwards = problem_of(f16, 1, 64, 8, 2);
  backwards.ldc = -(1 << 30) - 1;
  for (const char* family : {"direct", "gemv"}) CHECK_FALSE(choose(backwards, h100, {.kernel = family}));
}

TEST_CASE("a repacking plan does not go through C in a vast number of slices") {
  CHECK_FALSE(choose(problem_of(f16, 50257, 50257, 64, 1), h100,
                     {.workspace_bytes = 32 << 10, .kernel = "hopper_128x256x64"}));
}

TEST_CASE("a GeForce takes half sums when they are allowed") {
  for (const DeviceFacts& card : {t4, rtx_4090}) {
    CHECK(plan_for(problem_of(f16acc16, 4096, 4096, 4096), card).kernel->config.sum == DataType::f16);
  }
}

TEST_CASE("a Gram matrix gets small tiles in clusters of four, which leave few sums to add up") {
  for (const DeviceFacts& card : {h100, h200}) {
    const Problem gram = problem_of(f16, 256, 256, 1 << 17, 1);
    const Plan plan = plan_for(gram, card, {.workspace_bytes = 128 << 20});
    CHECK(plan.schedule.cluster.m * plan.schedule.cluster.n == 4);
    CHECK(plan.schedule.splits == 15);
    CHECK(plan.kernel->config.tile.m * plan.kernel->config.tile.n < 128 * 128);
    // The search skips only what promises less than 3%.
    CHECK(plan.cycles <=
          1.03 * plan_for(gram, card, {.workspace_bytes = 128 << 20, .kernel = "hopper"}).cycles);
  }
}

TEST_CASE("K is split to even out the last round of plain floats, and only then") {
  const Preferences roomy{.workspace_bytes = 128 << 20};
  CHECK(plan_for(problem_of(f32, 1856, 5184, 1792), h200, roomy).schedule.splits > 1);
  CHECK(plan_for(problem_of(f32, 1856, 5184, 1792), h200).schedule.splits == 1);
  CHECK(plan_for(problem_of(f32, 4096, 4096, 4096), h200, roomy).schedule.splits == 1);
}

TEST_CASE("K is split for a small C, within the workspace") {
  const Problem gram = problem_of(f16, 64, 64, 1 << 20, 2);
  constexpr int bytes_per_split = 64 * 64 * 4;
  for (const DeviceFacts& card : cards) {
    CHECK(plan_for(gram, card).schedule.splits == 1);
    CHECK(plan_for(gram, card, {.workspace_bytes = 3 * bytes_per_split}).schedule.splits == 3);
    CHECK(plan_for(gram, card, {.workspace_bytes = 32 << 20}).schedule.blocks >= card.sm_count * 3 / 4);
    CHECK(plan_for(problem_of(f16, 4096, 4096, 4096), card, {.workspace_bytes = 32 << 20}).schedule.splits ==
          1);
  }
}

}  // namespace tgblas
