// The target of libFuzzer, and of the seeded run in test_replay.cpp. docs/case-files.md has the command.
#include "fuzz_case_file.hpp"

#include <cctype>
#include <sstream>
#include <stdexcept>

#include "bench/case_file.hpp"
#include "bench/delimited.hpp"
#include "check/operands.hpp"

namespace tgblas::validation {
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

void check_case(const BenchCase& named) {
  const Case& gemm = named.gemm;
  require(gemm.multiply_adds() >= 1 && named.count >= 1, "a case has work to do");
  require(symbol_of(gemm.entry_point, gemm.types).has_value(), "a case has a function to call");
  for (const Operand& operand : {gemm.a, gemm.b, gemm.c})
    require(operand.ld >= operand.rows, "a leading dimension is long enough");
  require(call_text(parse_call(call_text(named))) == call_text(named), "--call means what it was made from");
  if (gemm.bytes() > most_case_bytes) return;
  require(!lay_out(gemm.c, gemm.types.output, true).overlaps(), "the entries of C lie apart");
  allocate_companions(gemm, true, [](std::size_t) { return nullptr; });
}

std::string written(const std::vector<BenchCase>& cases) {
  std::ostringstream text;
  write_case_file(text, cases);
  return text.str();
}

void check_reader(std::string_view bytes) {
  std::vector<BenchCase> cases;
  try {
    cases = parse_cases(bytes, "f");
  } catch (const std::runtime_error& error) {
    const std::string_view message = error.what();
    require(message.starts_with("f:") && std::isdigit(static_cast<unsigned char>(message.at(2))) != 0,
            "a message has the file and the line");
    return;
  }
  for (const BenchCase& named : cases) check_case(named);
  const std::string text = written(cases);
  require(written(parse_cases(text, "written")) == text, "what is written reads back as the same");
  RecordReader reader(text, ',');
  while (const auto record = reader.next()) {
    for (const std::string& name : {record->fields.at(0), record->fields.at(1)})
      require(name.find_first_of("=+-@") != 0, "no name is written as a formula");
  }
}

}  // namespace
}  // namespace tgblas::validation

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tgblas::validation::check_reader({reinterpret_cast<const char*>(data), size});
  return 0;
}
