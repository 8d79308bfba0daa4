#include "times.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "bench/case_file.hpp"
#include "bench/delimited.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

// One plan's line. Every complaint names the file and the line.
class Line {
 public:
  Line(const Record& header, Record record, const std::string& path)
      : header_(&header), record_(std::move(record)), path_(&path) {
    if (record_.fields.size() != header.fields.size()) refuse("its fields do not match the header");
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw std::runtime_error(concat(*path_, ':', record_.line, ": ", cause));
  }

  [[nodiscard]] const std::string& text(std::string_view column) const {
    const auto found = std::ranges::find(header_->fields, column);
    if (found == header_->fields.end())
      refuse(concat("this is not from the sweep: it has no column ", column));
    return record_.fields.at(found - header_->fields.begin());
  }

  template <class Number>
  [[nodiscard]] Number number(std::string_view column, Number least) const {
    const std::string& field = text(column);
    Number value{};
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || *end != 0 || !std::isfinite(static_cast<double>(value)) || value < least)
      refuse(concat(column, " must be a number of at least ", least));
    return value;
  }

  [[nodiscard]] double seconds(std::string_view column) const { return number(column, 0.001) / 1e6; }

  [[nodiscard]] DeviceFacts device() const {
    return {90,
            number("sms", 1),
            227 * 1024,
            228 * 1024,
            number("sms_in_fours", 0),
            number("sms_in_threes", 0),
            number("dram_gb_per_second", 1)};
  }

  [[nodiscard]] TimedPlan plan() const {
    const auto kernel = std::ranges::find(kernel_table(), text("kernel"), &Kernel::name);
    if (kernel == kernel_table().end()) refuse("this build has no kernel " + text("kernel"));
    const Schedule schedule{
        .cluster = {number("cluster_m", 1), number("cluster_n", 1), number("cluster_k", 1)},
        .blocks = number("blocks", 1),
        .band = number("band", 0),
        .splits = number("splits", 1),
        .stages = number("stages", 0),
        .portion_bytes = number("portion_bytes", 0),
        .blocks_ahead = number("blocks_ahead", 0)};
    return {{.kernel = &*kernel, .schedule = schedule}, number("repacks", 0) == 1, seconds("us")};
  }

 private:
  const Record* header_;
  Record record_;
  const std::string* path_;
};

}  // namespace

std::vector<TimedProblem> parse_times(const std::string& text, const std::string& path) {
  RecordReader reader(text, ',');
  const std::optional<Record> header = reader.next();
  if (!header) throw std::runtime_error(path + " is missing or empty");
  if (!text.ends_with('\n')) throw std::runtime_error(path + " ends inside a line: remove that line");

  // Each line is also a line of a case file.
  std::vector<TimedProblem> problems;
  for (const BenchCase& named : parse_cases(text, path)) {
    const Line line(*header, reader.next().value(), path);
    if (line.number("chosen", 0) == 1) {
      problems.push_back({named.name + ' ' + named.gemm.name(),
                          problem_of(named.gemm, {}),
                          line.device(),
                          {},
                          line.seconds("cublas_us")});
    }
    if (problems.empty()) line.refuse("a shape must begin with the plan that was chosen");
    problems.back().plans.push_back(line.plan());
  }
  return problems;
}

std::vector<TimedProblem> read_times(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(path).rdbuf();
  return parse_times(contents.str(), path);
}

}  // namespace tgblas::validation
