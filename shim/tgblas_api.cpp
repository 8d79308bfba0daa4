// The functions of tgblas.h.
#include <algorithm>
#include <exception>
#include <string_view>
#include <vector>

#include "core/check.hpp"
#include "kernels/table.hpp"
#include "runtime/context.hpp"
#include "shim/process.hpp"
#include "shim/status.hpp"
#include "tgblas/tgblas.h"

namespace tgblas::shim {
namespace {

template <class Result, class Body>
Result on_exception(Result failure, const char* function, const Body& body) noexcept {
  try {
    return body();
  } catch (const std::exception& exception) {
    report(function, exception.what());
    return failure;
  }
}

MaybeError set_checked(std::string_view name, std::string_view value) {
  if (name == row_of(Setting::kernel).name) {
    if (auto error = check_kernel_pattern(value)) return error;
  }
  if (auto error = settings().set(name, value)) return error;
  if (name == row_of(Setting::scratch_mib).name) {
    if (Context* context = Context::current_if_known())
      context->scratch().shrink_to(settings().scratch_cap());
  }
  return {};
}

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the names of types view whole literals
tgblas_kernel_info info_of(const Kernel& kernel) {
  const GemmConfig& config = kernel.config;
  return {.name = kernel.name.c_str(),
          .input_type = input_name(config).data(),
          .sum_type = tgblas::name_of(config.sum).data(),
          .transa = config.a == Major::congruous ? 'N' : 'T',
          .transb = config.b == Major::crosswise ? 'N' : 'T',
          .tile_m = config.tile.m,
          .tile_n = config.tile.n,
          .tile_k = config.tile.k,
          .stages = config.stages,
          .alignment_bytes = kernel.alignment_bytes};
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

const std::vector<tgblas_kernel_info>& kernel_infos() {
  static const auto* const infos = [] {
    auto* const all = new std::vector<tgblas_kernel_info>(kernel_table().size());
    std::ranges::transform(kernel_table(), all->begin(), info_of);
    return all;
  }();
  return *infos;
}

bool is_row(int index) { return index >= 0 && index < std::ssize(kernel_table()); }

}  // namespace

extern "C" {

const char* tgblas_version() { return TGBLAS_VERSION; }
uint64_t tgblas_calls_served() { return statistics.served; }
uint64_t tgblas_calls_forwarded() { return statistics.forwarded; }
const char* tgblas_last_kernel() { return statistics.last_kernel; }

uint64_t tgblas_scratch_bytes() {
  return on_exception<uint64_t>(0, __func__, [] {
    Context* const context = Context::current_if_known();
    return context == nullptr ? 0 : context->scratch().bytes_held();
  });
}

int tgblas_set(const char* name, const char* value) {
  return on_exception(-1, __func__, [&] {
    const MaybeError error = set_checked(name != nullptr ? name : "", value != nullptr ? value : "");
    if (error) report("tgblas_set", error->message);
    return error ? -1 : 0;
  });
}

const tgblas_kernel_info* tgblas_kernel(int index) {
  return on_exception<const tgblas_kernel_info*>(
      nullptr, __func__, [&] { return is_row(index) ? &kernel_infos()[index] : nullptr; });
}

int tgblas_kernel_runs_here(int index) {
  return on_exception(0, __func__, [&] {
    Context* context = nullptr;
    if (!is_row(index) || Context::current(context).has_value()) return 0;
    return runs_on(kernel_table()[index], context->device()) ? 1 : 0;
  });
}

}  // extern "C"
}  // namespace tgblas::shim
