// How a failure travels up to the ABI, which turns it into a status and one line on stderr.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tgblas {

enum class ErrorKind : std::uint8_t {
  invalid_value,     // the caller broke a rule
  not_supported,     // a valid request that tgblas does not serve
  no_device,         // no usable driver, device or context
  load_failed,       // CUDA refused a kernel's code, so nothing was enqueued
  execution_failed,  // CUDA refused a launch
};

struct Error {
  ErrorKind kind;
  std::string message;
};

// Empty on success, which allocates nothing.
using MaybeError = std::optional<Error>;

}  // namespace tgblas
