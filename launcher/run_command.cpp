#include "launcher/run_command.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string_view>
#include <system_error>

#include "core/run_log.hpp"
#include "launcher/environment.hpp"
#include "launcher/preload.hpp"
#include "launcher/start.hpp"

namespace tgblas::launcher {
namespace {

using Words = std::vector<std::string>;

void print_help() {
  std::puts(R"(Usage: tgblas run [OPTION]... -- COMMAND [ARGUMENT]...

Runs COMMAND, and all that it starts, with tgblas serving their cuBLAS and cuBLASLt GEMMs. Every other
routine stays with the program's own cuBLAS. Signals and the exit status are the command's.
)");
  const auto line = [](const std::string& option, const std::string& meaning) {
    std::printf("  %-18s %s\n", option.c_str(), meaning.c_str());
  };
  for (const SettingRow& row : setting_table) {
    if (row.option.empty()) continue;
    line(std::string(row.option).append(" ").append(row.operand), std::string(row.meaning));
  }
  line("--simulator", "use the CPU simulator, for a program whose matrices are on the host");
  line("--help, --version", "");
  std::puts("\nAn option sets the variable of its name: --fast-f32 is TGBLAS_FAST_F32=1.");
}

// Takes the option at `word`, and the next word too if that is its value.
void take_setting(Words::const_iterator& word, Words::const_iterator end, Settings& settings) {
  const std::size_t equals = word->find('=');
  const std::string option = word->substr(0, equals);
  const auto* const row = std::ranges::find(setting_table, option, &SettingRow::option);
  if (row == setting_table.end()) throw UsageError("unknown option " + option);

  std::string value = row->operand.empty() ? "1" : "";
  if (equals != std::string::npos) {
    if (row->operand.empty()) throw UsageError(option + " takes no value");
    value = word->substr(equals + 1);
  } else if (value.empty() && word + 1 != end && !word[1].starts_with("--")) {
    value = *++word;
  }
  if (value.empty()) throw UsageError(option + " needs a value");
  if (settings.set(row->name, value)) {
    throw UsageError(option + " is '" + value + "', but must be " + std::string(row->rule));
  }
  set_variable(row->name, value);
}

// A mistake in the name shows now, and not hours into the run. The first process to call a GEMM takes the
// file.
void prepare_trace(const std::filesystem::path& name, bool is_within_a_run) {
  const std::filesystem::path path = std::filesystem::absolute(name);  // The command may change its folder.
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_NONBLOCK, 0666);
  if (file < 0 || (!is_within_a_run && flock(file, LOCK_EX | LOCK_NB) == 0 && ftruncate(file, 0) != 0)) {
    throw std::system_error(errno, std::generic_category(), "cannot write the trace " + name.native());
  }
  close(file);
  set_variable(row_of(Setting::trace).name, path);
}

}  // namespace

int run_command(const Words& words, const std::vector<std::filesystem::path>& folders, Settings& settings) {
  const std::string inherited_trace = settings.is_on(Setting::run) ? settings.text(Setting::trace) : "";

  bool simulator = false;
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-') && *word != "--"; ++word) {
    if (*word == "--help") {
      print_help();
      return 0;
    }
    if (*word == "--version") {
      std::puts("tgblas " TGBLAS_VERSION);
      return 0;
    }
    if (*word == "--simulator") {
      simulator = true;
    } else {
      take_setting(word, words.end(), settings);
    }
  }
  const Words command(word != words.end() && *word == "--" ? word + 1 : word, words.end());
  if (command.empty()) throw UsageError("there is no command to run");

  add_preloads(folders, simulator);
  if (settings.is_on(Setting::trace)) {
    prepare_trace(settings.text(Setting::trace), settings.text(Setting::trace) == inherited_trace);
  }
  // Within another run, that one's launcher does the listening.
  const std::string_view outer_log = settings.text(Setting::run);
  const bool has_listener = !outer_log.empty() && outer_log != no_run_log;
  if (!has_listener && (settings.is_on(Setting::report) || settings.is_on(Setting::verify)))
    supervise(command);
  if (!has_listener) set_variable(row_of(Setting::run).name, no_run_log);
  become(command);
}

}  // namespace tgblas::launcher
