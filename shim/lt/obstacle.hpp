// Why tgblas does not serve a call. It is put into words only if somebody asks, so that forwarding
// allocates nothing.
#pragma once

#include <optional>
#include <string>

#include "core/error.hpp"

namespace tgblas::shim::lt {

// Reads as "<object><subject> = <value>, but it must <rule><name> <bound>".
struct Obstacle {
  ErrorKind kind = ErrorKind::not_supported;
  const char* object = "";
  const char* subject = "";
  std::optional<std::int64_t> value{};
  const char* rule = "";
  const char* name = "";
  std::optional<std::int64_t> bound{};

  [[nodiscard]] Error error() const {
    std::string text = std::string(object) + subject;
    if (value) text.append(" = ").append(std::to_string(*value)).append(", but it");
    text.append(" must ").append(rule).append(name);
    if (bound) text.append(" ").append(std::to_string(*bound));
    if (kind == ErrorKind::not_supported) text.append(", or the call needs NVIDIA's cuBLASLt");
    return {kind, text};
  }
};

using MaybeObstacle = std::optional<Obstacle>;

constexpr Obstacle unserved(const char* subject, std::optional<std::int64_t> value, const char* rule) {
  return {.subject = subject, .value = value, .rule = rule};
}

constexpr Obstacle invalid(const char* subject, std::optional<std::int64_t> value, const char* rule,
                           std::optional<std::int64_t> bound = {}) {
  return {.kind = ErrorKind::invalid_value, .subject = subject, .value = value, .rule = rule, .bound = bound};
}

// For a subject that begins with "'s".
constexpr Obstacle of(const char* object, Obstacle obstacle) {
  obstacle.object = object;
  return obstacle;
}

}  // namespace tgblas::shim::lt
