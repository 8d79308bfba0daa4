#include "bench/case_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <stdexcept>

#include "bench/delimited.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

constexpr std::size_t most_file_bytes = std::size_t{16} << 20;
constexpr int most_lines_above_header = 100;
constexpr std::array<std::string_view, 5> required_columns{"types", "ops", "m", "n", "k"};
constexpr std::array<std::string_view, 4> optional_columns{"suite", "name", "batch", "pointer_arrays"};

[[noreturn]] void reject(const std::string& file, int line, const std::string& cause) {
  throw std::runtime_error(concat(file, ':', line, ": ", cause));
}

struct Header {
  int line = 1;
  std::size_t start = 0;  // in the text
  char delimiter = ',';
  std::vector<std::string> columns;  // in lower case

  std::vector<std::string_view> missing() const {
    std::vector<std::string_view> names(required_columns.begin(), required_columns.end());
    std::erase_if(names, [&](std::string_view name) { return std::ranges::count(columns, name) > 0; });
    return names;
  }
};

// The first line that names every required column. That also settles the delimiter. If there is no
// such line, the one that comes nearest.
Header nearest_header(std::string_view text) {
  Header nearest;
  std::size_t start = 0;
  for (int line = 1; line <= most_lines_above_header + 1 && start < text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    for (const char delimiter : {',', ';', '\t'}) {
      const auto record = RecordReader(lower_case(text.substr(start, end - start)), delimiter).next();
      if (!record) continue;
      Header candidate{line, start, delimiter, record->fields};
      if (candidate.missing().size() < nearest.missing().size()) nearest = std::move(candidate);
    }
    if (nearest.missing().empty()) break;
    start = end + 1;
  }
  return nearest;
}

Header find_header(std::string_view text, const std::string& file) {
  Header header = nearest_header(text);
  if (header.columns.empty()) {
    reject(file, 1,
           "found no header: a line must name the columns types, ops, m, n and k, between commas, semicolons "
           "or tabs");
  }
  if (const auto missing = header.missing(); !missing.empty()) {
    reject(file, header.line, concat("the header has no column '", missing.front(), "'"));
  }
  const auto require_at_most_once = [&](std::string_view name) {
    if (std::ranges::count(header.columns, name) > 1)
      reject(file, header.line, concat("the header has two columns '", name, "'"));
  };
  std::ranges::for_each(required_columns, require_at_most_once);
  std::ranges::for_each(optional_columns, require_at_most_once);
  return header;
}

// One line below the header.
class Row {
 public:
  Row(const std::string& file, const Header& header, const Record& record)
      : file_(file), header_(header), record_(record) {}

  bool is_blank() const { return std::ranges::all_of(record_.fields, &std::string::empty); }

  // As in files that were joined end to end.
  bool repeats_header() const { return std::ranges::equal(record_.fields, header_.columns, {}, lower_case); }

  BenchCase to_case() const {
    require_no_stray_fields();
    const Types& row_types = types();
    const std::string row_ops = ops();
    const std::array sizes{size("m"), size("n"), size("k")};
    const std::int64_t batch = text("batch").empty() ? 1 : size("batch");
    const Case gemm =
        as_benchmarked({row_types, row_ops, sizes[0], sizes[1], sizes[2]}, batch, is_yes("pointer_arrays"));
    return {text_or("suite", "cases"), text_or("name", concat("line-", record_.line)), gemm};
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { reject(file_, record_.line, cause); }

  [[noreturn]] void fail(std::string_view column, const std::string& rule) const {
    const std::string found = text(column);
    fail(concat(column, " is ", found.empty() ? "empty" : concat("'", found.substr(0, 40), "'"),
                ", but must be ", rule));
  }

  std::string text(std::string_view column) const {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(header_.columns, column) - header_.columns.begin());
    return index < std::min(header_.columns.size(), record_.fields.size()) ? record_.fields[index] : "";
  }

  std::string text_or(std::string_view column, const std::string& otherwise) const {
    return text(column).empty() ? otherwise : text(column);
  }

  // A size typed as 4,096 would otherwise shift the fields after it and be read as two sizes.
  void require_no_stray_fields() const {
    for (std::size_t i = header_.columns.size(); i < record_.fields.size(); ++i) {
      if (record_.fields[i].empty()) continue;
      fail(concat("this row has ", record_.fields.size(), " fields, but the header has ",
                  header_.columns.size()));
    }
  }

  const Types& types() const {
    const auto* found = std::ranges::find(types::all, lower_case(text("types")), &Types::name);
    if (found != types::all.end()) return *found;
    std::string names;
    for (const Types& known : types::all) names += concat(names.empty() ? "" : ", ", known.name);
    fail("types", "one of " + names);
  }

  std::string ops() const {
    std::string letters = lower_case(text("ops"));
    if (letters.size() != 2 || letters.find_first_not_of("ntc") != std::string::npos) {
      fail("ops", "two letters out of N, T and C, such as TN");
    }
    for (char& letter : letters) letter = static_cast<char>(letter - 'a' + 'A');
    return letters;
  }

  bool is_yes(std::string_view column) const {
    const std::string word = lower_case(text(column));
    if (word == "yes" || word == "true" || word == "1") return true;
    if (word.empty() || word == "no" || word == "false" || word == "0") return false;
    fail(column, "yes or no");
  }

  std::int64_t size(std::string_view column) const {
    const std::string field = text(column);
    std::int32_t value = 0;
    const auto [digits_end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    // Spreadsheets add decimals. Three zeros are left out, because 4.000 may mean four thousand.
    const std::string_view rest(digits_end, field.data() + field.size());
    const bool whole = rest.empty() || rest == ".0" || rest == ".00" || rest == ",0" || rest == ",00";
    if (error != std::errc{} || !whole || value < 1) {
      fail(column,
           concat("a whole number from 1 to ", std::numeric_limits<std::int32_t>::max(), ", in digits only"));
    }
    return value;
  }

  const std::string& file_;
  const Header& header_;
  const Record& record_;
};

std::int64_t stride_in_16_bytes(const Operand& operand, Element element) {
  const int unit = 16 / (bytes_of(element) * operand.parts);
  return (operand.stride() + unit - 1) / unit * unit;
}

}  // namespace

Case as_benchmarked(Case gemm, std::int64_t batch, bool pointer_arrays) {
  if (gemm.types.compute == Compute::f16) gemm = gemm.through(Routine::typed);
  if (!pointer_arrays) return batch == 1 ? gemm : gemm.batched(batch);
  // cuBLAS cannot see the pointers, and may fault on one that is off a 16-byte boundary.
  return gemm.batched(batch, Form::arrays)
      .with_strides(stride_in_16_bytes(gemm.a, gemm.types.input),
                    stride_in_16_bytes(gemm.b, gemm.types.input),
                    stride_in_16_bytes(gemm.c, gemm.types.output));
}

std::vector<BenchCase> parse_cases(std::string_view bytes, const std::string& file_name) {
  const std::string text = plain_text(bytes);
  if (text.find('\0') != std::string::npos) reject(file_name, 1, "this is not a text file; save it as CSV");
  const Header header = find_header(text, file_name);

  std::vector<BenchCase> cases;
  RecordReader reader(std::string_view(text).substr(header.start), header.delimiter, header.line);
  while (const std::optional<Record> record = reader.next()) {
    if (!record->quotes_closed) reject(file_name, record->line, "a quote is opened and never closed");
    const Row row(file_name, header, *record);
    if (!row.is_blank() && !row.repeats_header()) cases.push_back(row.to_case());
  }
  if (cases.empty()) reject(file_name, header.line, "there are no cases below the header");
  return cases;
}

std::vector<BenchCase> read_case_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw std::runtime_error(concat(path, ": ", std::strerror(errno)));
  std::string bytes(most_file_bytes + 1, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get()) != 0) throw std::runtime_error(concat(path, ": ", std::strerror(errno)));
  if (bytes.size() > most_file_bytes)
    throw std::runtime_error(path + ": a case file may have at most 16 MiB");
  return parse_cases(bytes, path);
}

std::string csv_fields(const BenchCase& bench_case) {
  const auto& [suite, name, gemm] = bench_case;
  return concat(csv_field(suite), ',', csv_field(name), ',', gemm.types.name, ',', gemm.ops(), ',', gemm.m(),
                ',', gemm.n(), ',', gemm.k(), ',', gemm.batch());
}

const char* pointer_arrays_field(const Case& gemm) { return gemm.entry_point.takes_arrays() ? "yes" : "no"; }

void write_case_file(std::ostream& out, const std::vector<BenchCase>& cases) {
  out << "suite,name,types,ops,m,n,k,batch,pointer_arrays\n";
  for (const BenchCase& bench_case : cases)
    out << csv_fields(bench_case) << ',' << pointer_arrays_field(bench_case.gemm) << '\n';
}

}  // namespace tgblas::validation
