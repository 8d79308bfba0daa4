#include "shim/observe/trace_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "shim/observe/surroundings.hpp"
#include "shim/status.hpp"

namespace tgblas::shim {
namespace {

constexpr mode_t anyone_reads_and_writes = 0666;  // less the umask

std::string header() { return csv_header() + "count\n"; }

// With room for any count, so that the next one can be written over it.
std::string padded(std::uint64_t count) {
  std::string text = std::to_string(count);
  text.resize(19, ' ');
  return text;
}

// calls.csv becomes calls.TAG.csv.
std::string tagged(std::string path, const std::string& tag) {
  const std::size_t name = path.rfind('/') + 1;
  const std::size_t dot = path.rfind('.');
  return path.insert(dot != std::string::npos && dot > name ? dot : path.size(), "." + tag);
}

bool write_whole(int descriptor, std::int64_t offset, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = pwrite(descriptor, text.data(), text.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return false;
    text.remove_prefix(written);
    offset += written;
  }
  return true;
}

}  // namespace

TraceFile::TraceFile(std::string_view wanted) : path_(wanted) {
  if (!claim(path_, 0) && errno == EEXIST) {
    // An id may come round again, or be in use on another host.
    const std::string id = std::to_string(getpid());
    for (int repeat = 0; descriptor_ < 0 && errno == EEXIST; ++repeat) {
      path_ = tagged(std::string(wanted), repeat == 0 ? id : id + "-" + std::to_string(repeat));
      claim(path_, O_EXCL);
    }
    if (descriptor_ >= 0) report("the trace of " + this_process(), path_);
  }
  if (descriptor_ < 0) {
    give_up(std::strerror(errno));
    return;
  }
  // The program may change its folder before finish().
  const std::unique_ptr<char, void (*)(void*)> absolute(realpath(path_.c_str(), nullptr), std::free);
  if (absolute) path_ = absolute.get();
  append(header());
}

TraceFile::~TraceFile() { close(); }

// Sets errno to EEXIST if the file is another process's. The lock shows that its owner is alive.
bool TraceFile::claim(const std::string& path, int flags) {
  const int opened =
      open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | flags, anyone_reads_and_writes);
  if (opened < 0) return false;
  const bool is_locked = flock(opened, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (fstat(opened, &identity_) == 0) {
    if (is_locked || (identity_.st_size > 0 && !is_from_an_earlier_run(identity_.st_mtim))) {
      errno = EEXIST;
    } else if (ftruncate(opened, 0) == 0) {
      descriptor_ = opened;
      return true;
    }
  }
  const int cause = errno;
  ::close(opened);
  errno = cause;
  return false;
}

// A program may close every descriptor, and get this number again for a file of its own.
bool TraceFile::is_still_ours() const {
  struct stat now{};
  return fstat(descriptor_, &now) == 0 && now.st_dev == identity_.st_dev && now.st_ino == identity_.st_ino;
}

void TraceFile::close() {
  if (is_still_ours()) ::close(descriptor_);
  descriptor_ = -1;
}

void TraceFile::give_up(const std::string& cause) {
  report("cannot write the trace " + path_, cause);
  close();
}

void TraceFile::write_at(std::int64_t offset, std::string_view text) {
  if (descriptor_ < 0) return;
  if (!is_still_ours()) {
    give_up("the program closed it");
  } else if (!write_whole(descriptor_, offset, text)) {
    const std::string cause = std::strerror(errno);
    give_up(ftruncate(descriptor_, size_) == 0 ? cause : cause + "; its last line is cut short");
  }
}

void TraceFile::append(std::string_view text) {
  write_at(size_, text);
  size_ += std::ssize(text);
}

void TraceFile::update(const GemmRecord& record, Tally& tally) {
  const std::uint64_t calls = tally.amount.calls;
  if (tally.count_offset == 0) {
    const std::string row = csv_row(record);
    tally.count_offset = size_ + std::ssize(row);
    append(row + padded(calls) + "\n");
    tally.traced_calls = calls;
  } else if (calls - tally.traced_calls >
             tally.traced_calls / 1000) {  // The rest would be system calls for nothing.
    write_at(tally.count_offset, padded(calls));
    tally.traced_calls = calls;
  }
}

void TraceFile::finish(const Tallies& gemms) {
  if (descriptor_ < 0) return;
  std::string text = header();
  for (const auto& [record, tally] : gemms) {
    if (tally.count_offset == 0) continue;
    if (tally.traced_calls != tally.amount.calls) write_at(tally.count_offset, padded(tally.amount.calls));
    text += csv_row(record) + std::to_string(tally.amount.calls) + "\n";
  }
  // If this fails, the padded file stays, and reads the same.
  std::string draft = path_ + ".XXXXXX";
  const int opened = mkostemp(draft.data(), O_CLOEXEC);
  if (opened >= 0) {
    const bool is_written = fchmod(opened, identity_.st_mode) == 0 && write_whole(opened, 0, text);
    if (::close(opened) != 0 || !is_written || std::rename(draft.c_str(), path_.c_str()) != 0) {
      unlink(draft.c_str());
    }
  }
  close();
}

}  // namespace tgblas::shim
