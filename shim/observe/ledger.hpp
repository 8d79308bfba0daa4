// What has been seen of a process's GEMMs, and the two reports on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "shim/observe/gemm_record.hpp"

namespace tgblas::shim {

struct Amount {
  std::uint64_t calls = 0;
  double flops = 0;

  Amount& operator+=(const Amount& more) {
    calls += more.calls;
    flops += more.flops;
    return *this;
  }
};

struct Tally {
  Amount amount;
  const char* kernel = nullptr;  // of the last call that was served

  int chosen_to_verify = 0;
  int verified = 0;
  int mismatches = 0;
  double worst_difference = 0;

  std::int64_t count_offset = 0;  // in the trace, or 0
  std::uint64_t traced_calls = 0;
};

using Tallies = std::map<GemmRecord, Tally>;

struct Ledger {
  // These bound the memory, and keep a trace within the 16 MiB that a case file may have.
  static constexpr std::size_t most_gemms = 50'000;
  static constexpr std::size_t most_causes = 64;

  Amount served;
  Amount forwarded;
  Tallies gemms;
  std::uint64_t unlisted = 0;  // GEMMs that found no room
  std::map<std::string, Amount> forwarded_by_cause;
  std::map<std::string, std::uint64_t> unverified_by_cause;
};

// Lines, each with its newline, for after a heading.
std::string describe_service(const Ledger& ledger);

// The first line is a summary, and the others follow it indented.
std::string describe_verification(const Ledger& ledger);

}  // namespace tgblas::shim
