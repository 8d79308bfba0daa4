// The routines beside GEMM and gemv. One script runs on tgblas, and then on cuBLAS.
#include <algorithm>
#include <cmath>
#include <vector>

#include "scenarios/library.hpp"
#include "scenarios/list.hpp"
#include "scenarios/resources.hpp"
#include "support/errors.hpp"
#include "support/silence.hpp"
#include "support/text.hpp"

#define ROUTINE(name) blas.function<decltype(name)>(#name)

namespace tgblas::validation::scenarios {
namespace {

constexpr int side = 40;  // of every array
constexpr int elements = side * side;

struct Answer {
  std::string call;
  cublasStatus_t status{};
  std::vector<double> values;
};
using Transcript = std::vector<Answer>;

// Eighths, with a heavy diagonal, so that every triangle is well conditioned.
template <class T>
std::vector<T> numbers(int seed) {
  std::vector<T> values(elements);
  for (int i = 0; i < elements; ++i)
    values[i] = i % (side + 1) == 0 ? 4 : static_cast<T>((i * 7 + seed) % 5 - 2) / 8;
  return values;
}

template <class T>
Owned<void*> upload(const std::vector<T>& values) {
  Owned<void*> memory = allocate(values.size() * sizeof(T));
  require(cudaMemcpy(memory.get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice),
          "copying");
  require(cudaDeviceSynchronize(), "waiting for the GPU");
  return memory;
}

template <class T>
std::vector<double> download(const void* memory) {
  std::vector<T> values(elements);
  require(cudaDeviceSynchronize(), "waiting for the GPU");
  require(cudaMemcpy(values.data(), memory, elements * sizeof(T), cudaMemcpyDeviceToHost), "copying");
  return {values.begin(), values.end()};
}

// Every side, fill, op and diagonal, on two entries; then a negative size and a short lda.
template <class T, class Trsm>
void solve(Transcript& transcript, const char* name, Trsm* trsm, cublasHandle_t handle) {
  const T alpha = 2;
  const Owned<void*> a = upload(numbers<T>(0));
  const Owned<void*> a_array = upload(std::vector{a.get(), a.get()});
  for (int variant = 0; variant < 18; ++variant) {
    const Owned<void*> b = upload(numbers<T>(1));
    T* const first = static_cast<T*>(b.get());
    const Owned<void*> b_array = upload(std::vector{first, first + elements / 2});
    const cublasStatus_t status = trsm(
        handle, static_cast<cublasSideMode_t>(variant & 1), static_cast<cublasFillMode_t>(variant >> 1 & 1),
        static_cast<cublasOperation_t>(variant >> 2 & 1), static_cast<cublasDiagType_t>(variant >> 3 & 1),
        variant == 16 ? -1 : 37, 13, &alpha, static_cast<T**>(a_array.get()), variant == 17 ? 3 : side,
        static_cast<T**>(b_array.get()), side, 2);
    transcript.push_back({concat(name, ", variant ", variant), status, download<T>(b.get())});
  }
}

// `call` takes the routine, the source and the target.
template <class Copy>
void copy_both_ways(Transcript& transcript, const char* name, Copy* set, Copy* get, const auto& call) {
  std::vector<float> host = numbers<float>(2);
  const Owned<void*> device = upload(numbers<float>(3));
  const cublasStatus_t set_status = call(set, host.data(), device.get());
  transcript.push_back({concat("cublasSet", name), set_status, download<float>(device.get())});
  host = numbers<float>(4);
  const cublasStatus_t get_status = call(get, device.get(), host.data());
  require(cudaDeviceSynchronize(), "waiting for the GPU");
  transcript.push_back({concat("cublasGet", name), get_status, {host.begin(), host.end()}});
}

Transcript run_script(const SharedObject& blas) {
  const Silence output(stdout);
  const Silence errors(stderr);
  const Owned<cudaStream_t> stream = new_stream();
  cublasHandle_t handle = nullptr;
  require(ROUTINE(cublasCreate_v2)(&handle), "cublasCreate");
  Transcript transcript;
  solve<float>(transcript, "cublasStrsmBatched", ROUTINE(cublasStrsmBatched), handle);
  solve<float>(transcript, "cublasStrsmBatched_64", ROUTINE(cublasStrsmBatched_64), handle);
  solve<double>(transcript, "cublasDtrsmBatched", ROUTINE(cublasDtrsmBatched), handle);
  solve<double>(transcript, "cublasDtrsmBatched_64", ROUTINE(cublasDtrsmBatched_64), handle);

#define COPY(name, ...)                                                                 \
  copy_both_ways(transcript, #name, ROUTINE(cublasSet##name), ROUTINE(cublasGet##name), \
                 [&](auto* copy, const void* from, void* to) { return copy(__VA_ARGS__); })
  for (const int step : {1, 3, 0}) {
    COPY(Vector, 33, 4, from, step, to, 2);
    COPY(Vector_64, 33, 4, from, 1, to, step);
    COPY(VectorAsync, 33, 4, from, step, to, 1, stream.get());
    COPY(VectorAsync_64, 33, 4, from, step, to, step, stream.get());
    COPY(Matrix, 7, 5, 4, from, 7 * step, to, 9);
    COPY(Matrix_64, 7, 5, 8, from, 7, to, 7 * step);
    COPY(MatrixAsync, 7, 5, 4, from, 7 * step, to, 7, stream.get());
    COPY(MatrixAsync_64, 7, 5, 4, from, 7 * step, to, 7 * step, stream.get());
  }
  require(ROUTINE(cublasDestroy_v2)(handle), "cublasDestroy");
  return transcript;
}

}  // namespace

// tgblas serves these only while the process has no cuBLAS, so it goes first.
void companions() {
  const Transcript ours = run_script(library());
  const Transcript theirs = run_script(load_cublas());
  std::string differences;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const auto is_close = [](double one, double other) {
      return std::abs(one - other) <= 1e-4 * (1 + std::abs(other));
    };
    if (ours[i].status != theirs[i].status) {
      differences +=
          concat(' ', ours[i].call, " returned ", ours[i].status, ", and in cuBLAS ", theirs[i].status, '.');
    } else if (!std::ranges::equal(ours[i].values, theirs[i].values, is_close)) {
      differences += concat(' ', ours[i].call, " gave other values than in cuBLAS.");
    }
  }
  if (!differences.empty()) throw CaseFailure(differences.substr(1));
}

}  // namespace tgblas::validation::scenarios
