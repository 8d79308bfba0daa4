// A GEMM on small integers with a fusion, judged against doubles computed the plain way.
#pragma once

#include <array>
#include <complex>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "guarded_matrix.hpp"
#include "select/choose.hpp"

namespace tgblas::test {

struct FusedCase {
  Shape size;
  double alpha = 0.125;  // 3 where C is i32, and beta is then rounded down
  double beta = 0;
  bool source = false;
  bool alphas = false;  // Some of either vector are 0, and the source is NaN in such rows.
  bool betas = false;
  std::optional<DataType> bias{};  // f64 where C is
  Activation activation = Activation::none;
  bool aux = false;
  BiasGradient gradient = BiasGradient::none;
  bool other_output = false;  // f32 from 16-bit inputs, and i8 from i32 sums
  bool device_scalars = false;
  bool aligned = true;  // C and its companions. If not, only to their elements
  bool aligned_operands = true;
  int batch = 1;
  bool pointer_arrays = false;
};

std::string describe(const FusedCase& fused);

class FusedGemm {
 public:
  // The types, ops and output order are the kernel's.
  FusedGemm(const GemmConfig& config, const FusedCase& fused);

  // Checked and normalised. Nothing if the types do not take the fusion.
  [[nodiscard]] const std::optional<Problem>& problem() const { return normalised_; }

  // Runs it once on the simulator. Returns "right", or what went wrong.
  std::string run(const Plan& plan);

 private:
  using Number = std::complex<double>;

  // A batch of matrices or vectors, and the numbers that it holds or should hold, column by column.
  struct Array {
    DataType type{};
    RowColumn extent;
    OutputOrder order{};
    std::int64_t ld = 0;
    std::int64_t stride = 0;
    std::unique_ptr<GuardedMatrix> memory;
    std::vector<Number> numbers;
    std::vector<void*> pointers;

    [[nodiscard]] std::int64_t index(std::size_t number) const;
    [[nodiscard]] Number& at(int entry, int row, int column);
  };

  [[nodiscard]] Array make(DataType type, RowColumn extent, bool aligned,
                           OutputOrder order = OutputOrder::column_major) const;
  void fill(Array& array, int largest, double step = 1);
  void make_operands(const GemmConfig& config);
  void make_companions(OutputOrder order);
  void work_out(int entry, int row, int column);
  [[nodiscard]] void* place(Array& array, Entries& entries) const;
  [[nodiscard]] std::string judge(const char* name, Array& array, double slack) const;
  [[nodiscard]] std::string judge_gradient();

  FusedCase case_;
  Problem problem_;
  std::optional<Problem> normalised_;
  Number alpha_;
  Number beta_;
  unsigned seed_ = 1;
  Array a_;
  Array b_;
  Array c_;
  Array source_;
  Array alphas_;
  Array betas_;
  Array bias_;
  Array aux_;  // A mask's bytes are its rows here.
  Array scalars_;
};

}  // namespace tgblas::test
