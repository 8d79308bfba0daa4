// A process's trace: a case file that is whole after every call, so that a killed process leaves a usable
// one.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "shim/observe/ledger.hpp"

namespace tgblas::shim {

// On any failure it says why, once, and writes no more.
class TraceFile {
 public:
  // Takes `wanted` if no other process of this run has, or else a name with the process's id in it.
  explicit TraceFile(std::string_view wanted);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  // After each call.
  void update(const GemmRecord& record, Tally& tally);

  // Replaces the file with one whose counts are exact, and not padded for growth.
  void finish(const Tallies& gemms);

  // For the child of a fork, which must not hold on to its parent's file.
  void close();

 private:
  bool claim(const std::string& path, int flags);
  [[nodiscard]] bool is_still_ours() const;
  void write_at(std::int64_t offset, std::string_view text);
  void append(std::string_view text);
  void give_up(const std::string& cause);

  std::string path_;
  int descriptor_ = -1;
  struct stat identity_{};
  std::int64_t size_ = 0;
};

}  // namespace tgblas::shim
