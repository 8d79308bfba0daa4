#include "launcher/start.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <system_error>

#include "core/run_log.hpp"
#include "launcher/environment.hpp"

namespace tgblas::launcher {
namespace {

constexpr int cannot_execute = 126;
constexpr int not_found = 127;

// In a temporary file that TGBLAS_RUN names.
class RunLog {
 public:
  RunLog() {
    for (const std::filesystem::path folder :
         {variable("TMPDIR"), std::string("/tmp"), std::string("/dev/shm")}) {
      path_ = folder / "tgblas-run-XXXXXX";
      const int made = folder.is_absolute() ? mkstemp(path_.data()) : -1;
      if (made < 0) continue;
      close(made);
      set_variable(row_of(Setting::run).name, path_);
      return;
    }
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary file (set TMPDIR)");
  }

  // Removes the file.
  [[nodiscard]] std::string take_events() const {
    std::ifstream file(path_);
    unlink(path_.c_str());
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  std::string path_;
};

void explain(const std::string& events) {
  const auto count = [&](RunEvent event) { return std::ranges::count(events, static_cast<char>(event)); };
  if (const auto missing = count(RunEvent::first_call) - count(RunEvent::reported); missing > 0) {
    std::fprintf(stderr,
                 "tgblas: no report from %td of the processes that made GEMM calls: they were killed, "
                 "left by _exit or exec, or are still running\n",
                 missing);
  }
  if (count(RunEvent::first_call) > 0) return;
  const RunEvent closest =
      events.empty() ? RunEvent::no_cuda : static_cast<RunEvent>(std::ranges::max(events));
  const char* const or_else =
      closest != RunEvent::no_cuda
          ? ""
          : ", or tgblas did not reach it: it is static or setuid, runs in a container, or clears LD_PRELOAD";
  std::fprintf(stderr, "tgblas: nothing was intercepted: %s%s\n", std::string(likely_cause(closest)).c_str(),
               or_else);
}

// The terminal signals the whole foreground group, so the command has had those already. It signals a
// hang-up to the session's leader alone.
bool is_for_the_command(const siginfo_t& signal, pid_t command) {
  if (signal.si_code == SI_KERNEL) return signal.si_signo == SIGHUP && getsid(0) == getpid();
  return signal.si_code <= 0 && signal.si_pid != command && signal.si_pid != getpid();
}

// Returns the wait status. All of `signals` are blocked.
int pass_signals_on(const sigset_t& signals, pid_t command) {
  for (;;) {
    siginfo_t signal{};
    if (sigwaitinfo(&signals, &signal) < 0) continue;
    if (is_for_the_command(signal, command)) kill(command, signal.si_signo);
    int status = 0;
    if (waitpid(command, &status, WNOHANG) == command) return status;
    // A shell waits for this process to stop, too.
    if (signal.si_signo == SIGTSTP || signal.si_signo == SIGTTIN || signal.si_signo == SIGTTOU)
      raise(SIGSTOP);
  }
}

[[noreturn]] void end_as(int status) {
  if (WIFEXITED(status)) std::_Exit(WEXITSTATUS(status));
  const rlimit no_core{};  // which could overwrite the command's
  setrlimit(RLIMIT_CORE, &no_core);
  prctl(PR_SET_DUMPABLE, 0);
  sigset_t fatal{};
  sigemptyset(&fatal);
  sigaddset(&fatal, WTERMSIG(status));
  std::signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  std::_Exit(128 + WTERMSIG(status));  // A container's first process cannot be killed so.
}

// Returns only on failure, with the exit status.
int execute(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  execvp(arguments[0], arguments.data());
  const int cause = errno;
  std::fprintf(stderr, "tgblas: cannot run %s: %s\n", arguments[0], std::strerror(cause));
  return cause == ENOENT ? not_found : cannot_execute;
}

}  // namespace

void become(const std::vector<std::string>& command) { std::_Exit(execute(command)); }

void supervise(const std::vector<std::string>& command) {
  sigset_t all{};
  sigset_t inherited{};
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &inherited);
  const auto inherited_on_child = std::signal(SIGCHLD, SIG_DFL);  // If ignored, it would lose the status.

  const RunLog log;
  const pid_t launcher = getpid();
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // the one signal that cannot be passed on
    if (getppid() != launcher) raise(SIGKILL);
    std::signal(SIGCHLD, inherited_on_child);
    sigprocmask(SIG_SETMASK, &inherited, nullptr);
    become(command);
  }
  if (child < 0) std::perror("tgblas: cannot start a process");

  const int status = child > 0 ? pass_signals_on(all, child) : W_EXITCODE(cannot_execute, 0);
  const std::string events = log.take_events();
  const bool never_started = events.empty() && WIFEXITED(status) &&
                             (WEXITSTATUS(status) == not_found || WEXITSTATUS(status) == cannot_execute);
  if (!never_started) explain(events);
  end_as(status);
}

}  // namespace tgblas::launcher
