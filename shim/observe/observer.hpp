// The process's ledger and trace, behind a lock. Call these only if settings().observes().
// The reports are printed at exit. The child of a fork starts afresh.
#pragma once

#include <string>

#include "shim/observe/difference.hpp"
#include "shim/observe/gemm_record.hpp"

namespace tgblas::shim::observer {

// Once for each call that succeeded.
void count_served(double flops);
void count_forwarded(double flops, const std::string& cause);

// Once for each GEMM of such a call. `kernel` is null if it was forwarded.
void count_gemm(const GemmRecord& record, double flops, const char* kernel);

// Whether this GEMM has yet to be verified often enough.
bool is_due_for_verifying(const GemmRecord& record);
void count_verified(const GemmRecord& record, const Difference& difference);

// With a record, it uses up one of that GEMM's turns: the attempt was costly, and would fail again.
void count_unverified(const char* cause, const GemmRecord* record = nullptr);

}  // namespace tgblas::shim::observer
