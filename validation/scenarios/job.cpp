#include "scenarios/job.hpp"

#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation::scenarios {
namespace {

constexpr std::size_t workspace_bytes = std::size_t{8} << 20;
constexpr int most_entries = 4;
constexpr float alpha = 2;
constexpr float beta = 0;

// What a call may read from the device besides its matrices.
struct Header {
  float alpha;
  float beta;
  const void* a[most_entries];
  const void* b[most_entries];
  void* c[most_entries];
};

// The header overloads these for C++, so decltype cannot name them.
using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              const void*, const void*, cudaDataType, int, const void*, cudaDataType, int,
                              const void*, void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);
using GemmBatchedEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                                     const void*, const void* const*, cudaDataType, int, const void* const*,
                                     cudaDataType, int, const void*, void* const*, cudaDataType, int, int,
                                     cublasComputeType_t, cublasGemmAlgo_t);

std::size_t bytes_of(const Dense& matrix) {
  return static_cast<std::size_t>(matrix.rows) * matrix.columns * (matrix.type == CUDA_R_32F ? 4 : 2);
}

std::size_t rounded_up(std::size_t bytes) { return (bytes + 255) / 256 * 256; }

void* advanced(void* address, std::size_t bytes) { return static_cast<char*>(address) + bytes; }

const char* name_of(cudaDataType type) {
  return type == CUDA_R_16F ? "f16" : type == CUDA_R_16BF ? "bf16" : "f32";
}

// The tolerance has room for rounding to the output type, and for tensor cores that truncate a long sum.
Reference reference_for(const Call& call, int seed) {
  Reference reference{};
  reference.relative_tolerance = call.output == CUDA_R_16BF ? 6e-3F : 2e-3F;
  for (int row = 0; row < row_period; ++row) {
    for (int column = 0; column < column_period; ++column) {
      double sum = 0;
      for (int depth = 0; depth < call.k; ++depth) {
        sum += value_at(row, depth, seed) * value_at(row_period + column, depth, seed);
      }
      reference.sums[row][column] = static_cast<float>(alpha * sum);
    }
  }
  return reference;
}

}  // namespace

Job::Job(const Call& call, Workspace workspace, int seed)
    : call_(call),
      seed_(seed),
      a_{.type = call.input, .rows = call.m, .columns = call.k},
      b_{.type = call.input, .rows = call.k, .columns = call.n * call.batch},
      c_{.type = call.output, .rows = call.m, .columns = call.n * call.batch} {
  if (call.batch > most_entries) throw std::logic_error("a scenario's batch is too large");
  const std::size_t a_offset = rounded_up(sizeof(Header));
  const std::size_t b_offset = a_offset + rounded_up(bytes_of(a_));
  const std::size_t c_offset = b_offset + rounded_up(bytes_of(b_));
  const std::size_t workspace_offset = c_offset + rounded_up(bytes_of(c_));
  bytes_ = workspace_offset + (workspace == Workspace::given ? workspace_bytes : 0);
  memory_ = allocate(bytes_);
  kept_bits_ = allocate(bytes_of(c_));
  a_.data = advanced(memory(), a_offset);
  b_.data = advanced(memory(), b_offset);
  c_.data = advanced(memory(), c_offset);
  if (workspace == Workspace::given) workspace_ = advanced(memory(), workspace_offset);

  Header header{.alpha = alpha, .beta = beta, .a = {}, .b = {}, .c = {}};
  for (int entry = 0; entry < call.batch; ++entry) {
    header.a[entry] = a_.data;
    header.b[entry] = advanced(b_.data, bytes_of(b_) / call.batch * entry);
    header.c[entry] = advanced(c_.data, bytes_of(c_) / call.batch * entry);
  }
  require(cudaMemcpyAsync(memory(), &header, sizeof header, cudaMemcpyHostToDevice, stream()), "copying");
  require(cudaMemsetAsync(counter(), 0, sizeof(unsigned), stream()), "clearing a counter");
  require(launch_fill_operands(a_, b_, seed, stream()), "generating data");
  erase_results();
  wait();
}

void Job::wait() const { require(cudaStreamSynchronize(stream()), "waiting for the GPU"); }

void Job::attach(const Handle& handle) const {
  static auto* const set_stream = SCENARIO_ROUTINE(cublasSetStream_v2);
  static auto* const set_workspace = SCENARIO_ROUTINE(cublasSetWorkspace_v2);
  static auto* const set_pointer_mode = SCENARIO_ROUTINE(cublasSetPointerMode_v2);
  // A job without a workspace relies on this to take the last job's away.
  require(set_stream(handle.get(), stream()), "cublasSetStream");
  if (workspace_ != nullptr) {
    require(set_workspace(handle.get(), workspace_, workspace_bytes), "cublasSetWorkspace");
  }
  const auto mode = call_.device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST;
  require(set_pointer_mode(handle.get(), mode), "cublasSetPointerMode");
}

void Job::multiply(const Handle& handle, int m, int n, int k) const {
  auto* const on_device = static_cast<Header*>(memory());
  const float* const alpha_at = call_.device_scalars ? &on_device->alpha : &alpha;
  const float* const beta_at = call_.device_scalars ? &on_device->beta : &beta;
  if (call_.batch > 1) {
    static auto* const batched = library().function<GemmBatchedEx>("cublasGemmBatchedEx");
    require_gemm(batched(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, alpha_at, on_device->a, a_.type,
                         a_.rows, on_device->b, b_.type, b_.rows, beta_at, on_device->c, c_.type, c_.rows,
                         call_.batch, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  } else {
    static auto* const single = library().function<GemmEx>("cublasGemmEx");
    require_gemm(single(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, alpha_at, a_.data, a_.type, a_.rows,
                        b_.data, b_.type, b_.rows, beta_at, c_.data, c_.type, c_.rows, CUBLAS_COMPUTE_32F,
                        CUBLAS_GEMM_DEFAULT));
  }
}

void Job::enqueue(const Handle& handle) const {
  attach(handle);
  multiply(handle);
}

Recording Job::record(const Handle& handle) const {
  return {stream(), [&] { enqueue(handle); }};
}

void Job::erase_results() const {
  const std::size_t before_c = static_cast<char*>(c_.data) - static_cast<char*>(memory());
  require(cudaMemsetAsync(c_.data, 0xff, bytes_ - before_c, stream()), "erasing C");
}

void Job::require_right() {
  require(launch_count_wrong(c_, reference_for(call_, seed_), counter(), stream()), "judging");
  if (const unsigned wrong = read_counter()) {
    throw CaseFailure(concat(describe(), " has ", count_of(wrong, "wrong value")));
  }
  require(cudaMemcpyAsync(kept_bits_.get(), c_.data, bytes_of(c_), cudaMemcpyDeviceToDevice, stream()),
          "copying");
  erase_results();
  wait();
}

void Job::run_and_require_right(const Handle& handle) {
  enqueue(handle);
  require_right();
}

void Job::compare_bits() const {
  require(launch_count_different(c_.data, kept_bits_.get(), bytes_of(c_), counter(), stream()), "comparing");
  erase_results();
}

void Job::require_same_bits() const {
  if (read_counter() != 0) throw CaseFailure(describe() + " gave other bits than when it ran alone");
}

std::string Job::describe() const {
  return concat(name_of(call_.input), '>', name_of(call_.output), ' ', call_.m, 'x', call_.n, 'x', call_.k,
                call_.batch > 1 ? " batched" : "", workspace_ != nullptr ? " with" : " without",
                " a workspace");
}

unsigned Job::read_counter() const {
  unsigned count = 0;
  require(cudaMemcpyAsync(&count, counter(), sizeof count, cudaMemcpyDeviceToHost, stream()),
          "reading the verdict");
  wait();
  return count;
}

}  // namespace tgblas::validation::scenarios
