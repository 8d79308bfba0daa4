// A program for `tgblas run` to start. Each argument is a step, NAME or NAME=VALUE, which prints what it saw.
// It is built twice: linked to a stand-in for cuBLAS, and linked to none.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tgblas/tgblas.h"

extern "C" int stub_cublas_major();

#define ROUTINE(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

namespace {

using Value = const std::string&;

void* library = RTLD_DEFAULT;
bool is_awkward = true;
constexpr float alpha = 1.5F;
constexpr float beta = 0.25F;
constexpr cublasOperation_t plain = CUBLAS_OP_N;

cublasHandle_t handle() {
  static auto& of_library = *new std::map<void*, cublasHandle_t>;  // never destroyed, as they are not
  cublasHandle_t& made = of_library[library];
  if (made == nullptr && ROUTINE(cublasCreate_v2)(&made) != CUBLAS_STATUS_SUCCESS) std::abort();
  return made;
}

// Two entries, whose lines have a gap. Awkward ones start off any boundary, and a strided C runs backwards.
struct Matrices {
  Matrices(int rows, int columns)
      : ld(rows + 1), stride(is_awkward ? ld * columns + 2 : 4 * ld * columns), values(2 * stride + 1) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * 37 % 101) / 33 - 1.5F;
  }
  float* operator[](int entry) { return &values[(is_awkward ? 1 : 0) + entry * stride]; }

  int ld;
  int stride;
  std::vector<float> values;
};

// With a bias, and on descriptors that live on the stack.
cublasStatus_t multiply_by_lt(int m, int n, int k, Matrices& a, Matrices& b, Matrices& c) {
  cublasLtHandle_t lt = nullptr;
  ROUTINE(cublasLtCreate)(&lt);
  cublasLtMatmulDescOpaque_t operation{};
  ROUTINE(cublasLtMatmulDescInit_internal)(&operation, sizeof operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_BIAS;
  const float* const bias = a[1];
  auto* const set_attribute = ROUTINE(cublasLtMatmulDescSetAttribute);
  set_attribute(&operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
  set_attribute(&operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);
  const auto layout = [](int rows, int columns, int ld) {
    cublasLtMatrixLayoutOpaque_t made{};
    ROUTINE(cublasLtMatrixLayoutInit_internal)(&made, sizeof made, CUDA_R_32F, rows, columns, ld);
    return made;
  };
  auto [of_a, of_b, of_c] = std::array{layout(m, k, a.ld), layout(k, n, b.ld), layout(m, n, c.ld)};
  const cublasStatus_t status =
      ROUTINE(cublasLtMatmul)(lt, &operation, &alpha, a[0], &of_a, b[0], &of_b, &beta, c[0], &of_c, c[0],
                              &of_c, nullptr, nullptr, 0, nullptr);
  ROUTINE(cublasLtDestroy)(lt);
  return status;
}

// The second group has only one row.
cublasStatus_t multiply_groups(int m, int n, int k, Matrices& a, Matrices& b, Matrices& c) {
  const auto twice = [](auto value) { return std::array{value, value}; };
  const std::array<float*, 6> starts{a[0], a[1], b[0], b[1], c[0], c[1]};
  return ROUTINE(cublasSgemmGroupedBatched)(
      handle(), twice(plain).data(), twice(plain).data(), std::array{m, 1}.data(), twice(n).data(),
      twice(k).data(), twice(alpha).data(), starts.data(), twice(a.ld).data(), &starts[2], twice(b.ld).data(),
      twice(beta).data(), &starts[4], twice(c.ld).data(), 2, twice(1).data());
}

// The shape is MxNxK. Prints a hash of C's bits.
void multiply(std::string_view how, Value shape) {
  int m = 0;
  int n = 0;
  int k = 0;
  if (std::sscanf(shape.c_str(), "%dx%dx%d", &m, &n, &k) != 3) std::abort();
  Matrices a(m, k);
  Matrices b(k, n);
  Matrices c(m, n);
  cublasStatus_t status{};
  if (how == "lt") {
    status = multiply_by_lt(m, n, k, a, b, c);
  } else if (how == "grouped") {
    status = multiply_groups(m, n, k, a, b, c);
  } else if (how == "gemv") {
    status = ROUTINE(cublasSgemv_v2)(handle(), plain, m, k, &alpha, a[0], a.ld, b[0], 1, &beta, c[0], 1);
  } else if (how == "batched") {
    const std::array<float*, 6> starts{a[0], a[1], b[0], b[1], c[0], c[1]};
    status = ROUTINE(cublasSgemmBatched)(handle(), plain, plain, m, n, k, &alpha, starts.data(), a.ld,
                                         &starts[2], b.ld, &beta, &starts[4], c.ld, 2);
  } else if (how == "strided") {
    status = ROUTINE(cublasSgemmStridedBatched)(handle(), plain, plain, m, n, k, &alpha, a[0], a.ld, a.stride,
                                                b[0], b.ld, b.stride, &beta, c[is_awkward ? 1 : 0], c.ld,
                                                is_awkward ? -c.stride : c.stride, 2);
  } else if (how == "fp8") {
    status = ROUTINE(cublasSgemmEx)(handle(), plain, plain, m, n, k, &alpha, a[0], CUDA_R_8F_E4M3, a.ld, b[0],
                                    CUDA_R_8F_E4M3, b.ld, &beta, c[0], CUDA_R_32F, c.ld);
  } else {
    status = ROUTINE(cublasSgemm_v2)(handle(), plain, plain, m, n, k, &alpha, a[0],
                                     how == "invalid" ? 0 : a.ld, b[0], b.ld, &beta, c[0], c.ld);
  }
  const std::string_view bytes(reinterpret_cast<const char*>(c.values.data()),
                               c.values.size() * sizeof(float));
  std::printf("status %d, C %zx\n", status, std::hash<std::string_view>{}(bytes));
}

// With one column, ldc may be anything, so each call can be distinct.
void multiply_often(Value count, bool distinct) {
  cublasHandle_t made = handle();
  auto* const gemm = ROUTINE(cublasSgemm_v2);
  float c = 0;
  for (int call = std::stoi(count); call > 0; --call) {
    gemm(made, plain, plain, 1, 1, 1, &alpha, &alpha, 1, &alpha, 1, &beta, &c, distinct ? call : 1);
  }
}

void show_other_routines(Value /*none*/) {
  int major = 0;
  float sum = 1;
  ROUTINE(cublasGetProperty)(MAJOR_VERSION, &major);
  ROUTINE(cublasSaxpy_v2)(handle(), 1, &alpha, &alpha, 1, &sum, 1);
  std::printf("cuBLAS %d, saxpy %g\n", major, sum);
}

template <class Function>
Function* of_tgblas(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

void show_counts(Value /*none*/) {
  const auto count = [](const char* name) { return static_cast<int>(of_tgblas<std::uint64_t()>(name)()); };
  std::printf("%d served, %d forwarded\n", count("tgblas_calls_served"), count("tgblas_calls_forwarded"));
}

void set(Value assignment) {
  const std::size_t equals = assignment.find('=');
  if (of_tgblas<decltype(tgblas_set)>("tgblas_set")(assignment.substr(0, equals).c_str(),
                                                    &assignment[equals + 1]) != 0)
    std::abort();
}

// Exits with the number of the first signal.
void wait_for_signal(Value /*none*/) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1})
    std::signal(signal, [](int number) { _exit(number); });
  std::printf("%d\n", getpid());
  pause();
}

// The child takes the remaining steps, and then the parent does.
void fork_and_wait(Value /*none*/) {
  int status = 0;
  if (fork() != 0 && (wait(&status) < 0 || status != 0)) std::abort();
}

// As a daemon does. A file of its own then gets the first number again.
void reuse_descriptors(Value path) {
  for (int descriptor = 3; descriptor < 64; ++descriptor) close(descriptor);
  static const std::FILE* const file = std::fopen(path.c_str(), "w");
  if (file == nullptr) std::abort();
}

const std::map<std::string, void (*)(Value)> steps{
    {"open", [](Value path) { library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL); }},
    {"aligned", [](Value /*none*/) { is_awkward = false; }},
    {"repeat", [](Value count) { multiply_often(count, false); }},
    {"distinct", [](Value count) { multiply_often(count, true); }},
    {"others", show_other_routines},
    {"counts", show_counts},
    {"set", set},
    {"next", [](Value name) { std::puts(dlsym(RTLD_NEXT, name.c_str()) != nullptr ? "found" : "missing"); }},
    {"echo", [](Value word) { std::puts(word.c_str()); }},
    {"variable", [](Value name) { std::puts(std::getenv(name.c_str())); }},
    {"chdir",
     [](Value folder) {
       if (chdir(folder.c_str()) != 0) std::abort();
     }},
    {"reuse-descriptors", reuse_descriptors},
    {"fork", fork_and_wait},
    {"wait", wait_for_signal},
    {"raise", [](Value signal) { std::raise(std::stoi(signal)); }},
    {"exit", [](Value status) { std::exit(std::stoi(status)); }},
};

}  // namespace

int main(int count, char** arguments) {
#ifdef LINKED
  if (stub_cublas_major() == 0) std::abort();  // Without a use, the linker would drop the library.
#endif
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (int index = 1; index < count; ++index) {
    const std::string argument = arguments[index];
    const std::string name = argument.substr(0, argument.find('='));
    const std::string value = argument.substr(argument.find('=') + 1);
    if (steps.contains(name)) {
      steps.at(name)(value);
    } else {
      multiply(name, value);
    }
  }
}
