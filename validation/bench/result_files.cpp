#include "bench/result_files.hpp"

#include <algorithm>
#include <utility>

#include "bench/case_row.hpp"
#include "bench/delimited.hpp"
#include "build_facts.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

// The length of the UTF-8 character that `text` starts with, or 0 if it starts with none.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  const int least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (std::size_t at = 2; at < length; ++at) {
    if ((byte(at) & 0xc0) != 0x80) return 0;
  }
  return byte(1) >= least && byte(1) <= most ? length : 0;
}

// JSON must be UTF-8, so any other byte is taken as Latin-1.
std::string json_string(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const int lead = static_cast<unsigned char>(text.front());
    const std::size_t length = character_length(text);
    if (length == 0 || lead < ' ' || lead == '"' || lead == '\\') {
      json += concat("\\u", std::hex, std::setfill('0'), std::setw(4), lead);
    } else {
      json += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return json + '"';
}

template <typename Value>
std::string member(std::string_view name, const Value& value) {
  return concat(", \"", name, "\": ", std::boolalpha, value);
}

std::string json_of(const Result& result) {
  const BenchCase& named = result.bench_case;
  const Case& gemm = named.gemm;
  const Measurement& measured = result.measurement;
  std::string json = concat(
      "{\"suite\": ", json_string(named.suite), member("name", json_string(named.name)),
      member("types", json_string(gemm.types.name)), member("ops", json_string(gemm.ops())),
      member("m", gemm.m()), member("n", gemm.n()), member("k", gemm.k()), member("batch", gemm.batch()),
      member("count", named.count), member("epilogue", json_string(gemm.lt.epilogue.name)),
      member("call", json_string(call_text(named))),
      member("status", json_string(lower_case(name_of(measured.status)))));
  if (measured.status != Status::timed) return json + member("cause", json_string(measured.detail)) + '}';
  return concat(json, member("tgblas_us", measured.seconds * 1e6),
                member("cublas_us", measured.cublas_seconds * 1e6), member("speed", measured.speed()),
                member("tflops", teraflops(result)), member("kernel", json_string(measured.detail)), '}');
}

}  // namespace

void write_csv_header(std::ostream& out, const Columns& details) {
  out << "suite,name,types,ops,m,n,k,batch,status,tgblas_us,cublas_us,speed,tflops,kernel,pointer_arrays";
  for (const std::string_view column : details) out << ',' << column;
  out << '\n';
}

void write_csv_row(std::ostream& out, const Result& result, const Columns& details) {
  const Measurement& measured = result.measurement;
  out << csv_fields(result.bench_case) << ',' << lower_case(name_of(measured.status)) << ',';
  if (measured.status == Status::timed) {
    out << decimal(measured.seconds * 1e6, 3) << ',' << decimal(measured.cublas_seconds * 1e6, 3) << ','
        << decimal(measured.speed(), 4) << ',' << decimal(teraflops(result), 2) << ','
        << csv_field(measured.detail);
  } else {
    out << ",,,,";
  }
  out << ',' << pointer_arrays_field(result.bench_case.gemm);
  for (const std::string_view column : details) out << ',' << detail_of(result.bench_case, column);
  out << '\n' << std::flush;
}

void write_json(std::ostream& out, const Setting& setting, const std::vector<Result>& results) {
  out << "{\"tgblas\": " << json_string(build_facts::version) << member("cublas", json_string(setting.cublas))
      << member("gpu", json_string(setting.gpu)) << member("mode", json_string(setting.mode))
      << member("quick", setting.quick) << ",\n \"cases\": [";
  const char* separator = "\n  ";
  for (const Result& result : results) out << std::exchange(separator, ",\n  ") << json_of(result);
  const Workload workload = workload_of(results);
  out << "],\n \"workload\": {\"calls\": " << decimal(workload.calls, 0)
      << member("untimed_calls", decimal(workload.untimed_calls, 0))
      << member("tgblas_ms", workload.seconds * 1e3) << member("cublas_ms", workload.cublas_seconds * 1e3)
      << member("speed", workload.calls > 0 ? concat(workload.speed()) : "null") << "}}\n"
      << std::flush;
}

}  // namespace tgblas::validation
