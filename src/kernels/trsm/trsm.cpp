// A block solves one column of B at a time, by forward substitution in global memory.
#include "kernels/trsm/trsm.hpp"

#include <algorithm>

#include "isa.hpp"

namespace tgblas {
namespace {

constexpr int threads = 64;

template <class T>
class SteppedMatrix {
 public:
  TG_DEVICE SteppedMatrix(const SteppedMatrices& all, std::int64_t entry)
      : first_(isa::load_global<T*>(all.pointers + entry) + all.start),
        row_step_(all.row_step),
        column_step_(all.column_step) {}

  [[nodiscard]] TG_DEVICE T load(std::int64_t row, std::int64_t column) const {
    return isa::load_global<T>(first_ + row * row_step_ + column * column_step_);
  }
  TG_DEVICE void store(std::int64_t row, std::int64_t column, T value) const {
    isa::store_global(first_ + row * row_step_ + column * column_step_, value);
  }

 private:
  T* first_;
  std::int64_t row_step_;
  std::int64_t column_step_;
};

template <class T>
TG_DEVICE void solve_column(const TriangularSolve& solve, std::int64_t entry, std::int64_t column, T alpha) {
  const SteppedMatrix<T> b(solve.b, entry);
  for (std::int64_t row = isa::thread_index(); row < solve.rows; row += threads) {
    b.store(row, column, alpha == 0 ? T{} : alpha * b.load(row, column));
  }
  if (alpha == 0) return;
  isa::sync_block();

  const SteppedMatrix<T> lower(solve.lower, entry);
  for (std::int64_t pivot = 0; pivot < solve.rows; ++pivot) {
    const T x =
        solve.unit_diagonal ? b.load(pivot, column) : b.load(pivot, column) / lower.load(pivot, pivot);
    for (std::int64_t row = pivot + 1 + isa::thread_index(); row < solve.rows; row += threads) {
      b.store(row, column, b.load(row, column) - lower.load(row, pivot) * x);
    }
    isa::sync_block();  // The next pivot is final, and every thread has read this one.
    if (isa::thread_index() == 0) b.store(pivot, column, x);
  }
}

template <class T>
TG_KERNEL(threads, 1)
void trsm(const TG_GRID_CONSTANT TriangularSolve solve) {
  const T alpha = solve.device_alpha != nullptr ? isa::load_global<T>(solve.device_alpha)
                                                : static_cast<T>(solve.host_alpha);
  for (std::int64_t task = isa::block_index(); task < solve.batch * solve.columns;
       task += isa::block_count()) {
    solve_column(solve, task / solve.columns, task % solve.columns, alpha);
  }
}

isa::KernelEntry entry_for(DataType type) {
  return type == DataType::f64 ? isa::entry_of<trsm<double>>() : isa::entry_of<trsm<float>>();
}

}  // namespace

MaybeError load_trsm() { return isa::allow_shared_bytes(entry_for(DataType::f32), 0); }

MaybeError launch_trsm(const TriangularSolve& solve, isa::Stream stream) {
  constexpr std::int64_t most_blocks = 1 << 16;  // more than any chip holds at once
  const auto blocks = static_cast<int>(std::min(solve.batch * solve.columns, most_blocks));
  return isa::launch(entry_for(solve.type), {.blocks = blocks, .threads = threads}, &solve, stream);
}

}  // namespace tgblas
