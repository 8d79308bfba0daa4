#include "shim/observe/observer.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <exception>
#include <mutex>
#include <optional>

#include "shim/observe/ledger.hpp"
#include "shim/observe/surroundings.hpp"
#include "shim/observe/trace_file.hpp"
#include "shim/process.hpp"
#include "shim/status.hpp"

namespace tgblas::shim::observer {
namespace {

constexpr int calls_to_verify = 3;

struct Observer {
  std::mutex mutex;
  Ledger ledger;
  std::optional<TraceFile> trace;
  const char* trace_name = nullptr;  // as it was set, which tgblas_set may change
  Observer* forebear = nullptr;
};

constinit std::atomic<Observer*> current = nullptr;
constinit std::atomic<Observer*> inherited = nullptr;  // so that a leak checker finds them

// The parent's is left where it lies: another thread may have held its lock.
void forget_in_child() {
  Observer* const parents = current.exchange(nullptr);
  if (parents == nullptr) return;
  parents->forebear = inherited.exchange(parents);
  if (parents->trace) parents->trace->close();
}

Observer& instance() {
  if (Observer* const known = current) return *known;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, forget_in_child);
  auto* const fresh = new Observer;
  Observer* other = nullptr;
  if (!current.compare_exchange_strong(other, fresh)) {
    delete fresh;
    return *other;
  }
  tell_launcher(RunEvent::first_call);
  return *fresh;
}

// Runs `action` on the observer, under its lock.
template <class Action>
auto locked(const Action& action) {
  Observer& self = instance();
  const std::scoped_lock lock(self.mutex);
  return action(self);
}

// Null if there is no room for another.
Tally* tally_of(Ledger& ledger, const GemmRecord& record) {
  if (ledger.gemms.size() < Ledger::most_gemms) return &ledger.gemms[record];
  const auto found = ledger.gemms.find(record);
  return found != ledger.gemms.end() ? &found->second : nullptr;
}

void follow_trace_setting(Observer& self) {
  const char* const name = settings().text(Setting::trace);
  if (name == self.trace_name) return;
  self.trace_name = name;
  if (self.trace) {
    self.trace->finish(self.ledger.gemms);
    for (auto& [record, tally] : self.ledger.gemms) tally.count_offset = 0;
  }
  self.trace.reset();
  if (*name != '\0') self.trace.emplace(name);
}

std::string describe(const Difference& difference) {
  std::array<char, 200> text{};
  const Element& at = difference.at;
  std::snprintf(text.data(), text.size(), "C[%lld, %lld] of entry %lld is %g, but cuBLAS gives %g",
                static_cast<long long>(at.row), static_cast<long long>(at.column),
                static_cast<long long>(at.entry), at.ours.real(), at.theirs.real());
  return text.data();
}

void conclude(Observer& self) {
  if (self.trace) self.trace->finish(self.ledger.gemms);
  std::string text;
  if (settings().is_on(Setting::report)) {
    text += "tgblas: report for " + this_process() + "\n" + describe_service(self.ledger);
  }
  if (settings().is_on(Setting::verify)) {
    text += "tgblas: " + this_process() + " " + describe_verification(self.ledger);
  }
  std::fputs(text.c_str(), stderr);  // in one piece, so that the reports of two ranks do not mix
  tell_launcher(RunEvent::reported);
}

// Runs after the program's own exit handlers, which may still multiply.
[[gnu::destructor]] void at_exit() try {
  if (current != nullptr) {
    locked(conclude);
  } else if (const Settings& quiet = settings(Warnings::none);
             quiet.is_on(Setting::report) || quiet.is_on(Setting::verify)) {
    if (statistics.served == 0 && statistics.forwarded == 0) explain_silence();
  }
} catch (const std::exception& exception) {
  report("cannot report", exception.what());
}

}  // namespace

void count_served(double flops) {
  locked([&](Observer& self) { self.ledger.served += {1, flops}; });
}

void count_forwarded(double flops, const std::string& cause) {
  locked([&](Observer& self) {
    auto& causes = self.ledger.forwarded_by_cause;
    const bool has_room = causes.size() < Ledger::most_causes || causes.contains(cause);
    causes[has_room ? cause : "other causes"] += {1, flops};
    self.ledger.forwarded += {1, flops};
  });
}

void count_gemm(const GemmRecord& record, double flops, const char* kernel) {
  locked([&](Observer& self) {
    Tally* const tally = tally_of(self.ledger, record);
    if (tally == nullptr) {
      if (self.ledger.unlisted++ == 0) {
        report("no more shapes are recorded or verified",
               "there are over " + std::to_string(Ledger::most_gemms) + " distinct GEMMs");
      }
      return;
    }
    follow_trace_setting(self);
    tally->amount += {1, flops};
    if (kernel != nullptr) tally->kernel = kernel;
    if (self.trace) self.trace->update(record, *tally);
  });
}

bool is_due_for_verifying(const GemmRecord& record) {
  return locked([&](Observer& self) {
    const Tallies& gemms = self.ledger.gemms;
    const auto found = gemms.find(record);
    return found == gemms.end() ? gemms.size() < Ledger::most_gemms
                                : found->second.chosen_to_verify < calls_to_verify;
  });
}

void count_verified(const GemmRecord& record, const Difference& difference) {
  locked([&](Observer& self) {
    Tally* const tally = tally_of(self.ledger, record);
    if (tally == nullptr) return;
    ++tally->chosen_to_verify;
    ++tally->verified;
    tally->worst_difference = std::max(tally->worst_difference, difference.relative);
    if (difference.is_mismatch && tally->mismatches++ == 0) {
      report("mismatch in " + name_of(record.shape),
             describe(difference) + ". To replay it:\n  " + replay_line(record));
    }
  });
}

void count_unverified(const char* cause, const GemmRecord* record) {
  locked([&](Observer& self) {
    if (self.ledger.unverified_by_cause[cause]++ == 0) report("not verifying some calls", cause);
    Tally* const tally = record != nullptr ? tally_of(self.ledger, *record) : nullptr;
    if (tally != nullptr) ++tally->chosen_to_verify;
  });
}

}  // namespace tgblas::shim::observer
