// How a failure leaves the library: as a status, and one line on stderr.
#pragma once

#include <cublas_v2.h>

#include <exception>
#include <new>
#include <string_view>

#include "core/error.hpp"
#include "shim/routine.hpp"

namespace tgblas::shim {

// Prints "tgblas: <subject>: <message>".
void report(std::string_view subject, std::string_view message) noexcept;

// Both report the reason, and return the status.
cublasStatus_t refuse(Routine routine, cublasStatus_t status, std::string_view reason) noexcept;
cublasStatus_t refuse(Routine routine, const Error& error) noexcept;

template <class Body>
cublasStatus_t without_exceptions(Routine routine, const Body& body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return refuse(routine, CUBLAS_STATUS_ALLOC_FAILED, "out of host memory");
  } catch (const std::exception& exception) {
    return refuse(routine, CUBLAS_STATUS_INTERNAL_ERROR, exception.what());
  } catch (...) {
    return refuse(routine, CUBLAS_STATUS_INTERNAL_ERROR, "unknown exception");
  }
}

}  // namespace tgblas::shim
