#include "bench/case_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <stdexcept>

#include "bench/case_row.hpp"
#include "bench/delimited.hpp"
#include "support/arguments.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

constexpr std::size_t most_file_bytes = std::size_t{16} << 20;
constexpr int most_lines_above_header = 100;

[[noreturn]] void reject(const std::string& file, int line, const std::string& cause) {
  throw std::runtime_error(concat(file, ':', line, ": ", cause));
}

struct Header {
  int line = 1;
  std::size_t start = 0;  // in the text
  char delimiter = ',';
  std::vector<std::string> columns;  // as keywords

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
      const auto record = RecordReader(text.substr(start, end - start), delimiter).next();
      if (!record) continue;
      Header candidate{line, start, delimiter, record->fields};
      for (std::string& column : candidate.columns) column = as_keyword(column);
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
  return header;
}

// Turns the lines below a header into cases.
class Table {
 public:
  Table(const std::string& file, const Header& header) : file_(file), header_(header) {
    for (std::size_t place = 0; place < header.columns.size(); ++place) {
      const std::string& column = header.columns[place];
      if (is_known_column(column) && !places_.emplace(column, place).second)
        reject(file, header.line, concat("the header has two columns '", column, "'"));
    }
  }

  // A header is repeated in files that were joined end to end.
  bool holds_case(const Record& record) const {
    return !std::ranges::all_of(record.fields, &std::string::empty) &&
           !std::ranges::equal(record.fields, header_.columns, {}, as_keyword);
  }

  BenchCase case_in(const Record& record) const {
    require_no_stray_fields(record);
    const auto field = [&](std::string_view column) {
      const auto found = places_.find(column);
      return found != places_.end() && found->second < record.fields.size() ? record.fields[found->second]
                                                                            : "";
    };
    try {
      return case_from(field, "line-" + std::to_string(record.line));
    } catch (const BadRow& bad) {
      reject(file_, record.line, bad.what());
    }
  }

 private:
  // A size typed as 4,096 would otherwise shift the fields after it and be read as two sizes.
  void require_no_stray_fields(const Record& record) const {
    for (std::size_t i = header_.columns.size(); i < record.fields.size(); ++i) {
      if (record.fields[i].empty()) continue;
      reject(file_, record.line,
             concat("this row has ", record.fields.size(), " fields, but the header has ",
                    header_.columns.size()));
    }
  }

  const std::string& file_;
  const Header& header_;
  std::map<std::string_view, std::size_t> places_;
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
  if (text.empty())
    reject(file_name, 1, "the file is empty, as is the trace of a program that called no GEMM");
  const Header header = find_header(text, file_name);
  const Table table(file_name, header);

  std::vector<BenchCase> cases;
  RecordReader reader(std::string_view(text).substr(header.start), header.delimiter, header.line);
  while (const std::optional<Record> record = reader.next()) {
    if (!record->quotes_closed) reject(file_name, record->line, "a quote is opened and never closed");
    if (table.holds_case(*record)) cases.push_back(table.case_in(*record));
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

BenchCase parse_call(const std::string& text) {
  std::map<std::string, std::string> values;
  const Record pairs = RecordReader(text, ',').next().value_or(Record{});
  for (const std::string& pair : pairs.fields) {
    const std::size_t equals = pair.find('=');
    const std::string column = as_keyword(trimmed(pair.substr(0, equals)));
    if (equals == std::string::npos || !is_known_column(column))
      throw UsageError(
          concat("--call has '", pair, "', but takes COLUMN=VALUE with the columns of a case file"));
    if (!values.emplace(column, trimmed(pair.substr(equals + 1))).second)
      throw UsageError(concat("--call has ", column, " twice"));
  }
  try {
    return case_from([&](std::string_view column) { return values[std::string(column)]; }, "call");
  } catch (const BadRow& bad) {
    throw UsageError(concat("in --call, ", bad.what()));
  }
}

std::string call_text(const BenchCase& bench_case) {
  const Case& gemm = bench_case.gemm;
  std::string text = concat("types=", gemm.types.name, ",ops=", gemm.ops(), ",m=", gemm.m(), ",n=", gemm.n(),
                            ",k=", gemm.k());
  if (gemm.batch() != 1) text += concat(",batch=", gemm.batch());
  if (gemm.entry_point.takes_arrays()) text += ",pointer_arrays=yes";
  for (const std::string_view column : detail_columns) {
    const std::string value = detail_of(bench_case, column);
    if (!value.empty() && column != "count") text += concat(',', column, '=', value);
  }
  return text;
}

Columns details_needed(const std::vector<BenchCase>& cases) {
  Columns columns(detail_columns.begin(), detail_columns.end());
  std::erase_if(columns, [&](std::string_view column) {
    return std::ranges::all_of(cases, [&](const BenchCase& one) { return detail_of(one, column).empty(); });
  });
  return columns;
}

std::string csv_fields(const BenchCase& bench_case) {
  const auto& [suite, name, gemm, count] = bench_case;
  return concat(csv_field(suite), ',', csv_field(name), ',', gemm.types.name, ',', gemm.ops(), ',', gemm.m(),
                ',', gemm.n(), ',', gemm.k(), ',', gemm.batch());
}

const char* pointer_arrays_field(const Case& gemm) { return gemm.entry_point.takes_arrays() ? "yes" : "no"; }

void write_case_file(std::ostream& out, const std::vector<BenchCase>& cases) {
  const Columns details = details_needed(cases);
  out << "suite,name,types,ops,m,n,k,batch,pointer_arrays";
  for (const std::string_view column : details) out << ',' << column;
  out << '\n';
  for (const BenchCase& bench_case : cases) {
    out << csv_fields(bench_case) << ',' << pointer_arrays_field(bench_case.gemm);
    for (const std::string_view column : details) out << ',' << detail_of(bench_case, column);
    out << '\n';
  }
}

}  // namespace tgblas::validation
