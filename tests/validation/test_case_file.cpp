#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <sstream>

#include "bench/case_file.hpp"
#include "bench/result_files.hpp"
#include "build_facts.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

const std::string header = "suite,name,types,ops,m,n,k,batch\n";
const std::string rows = "big,up,bf16,TN,4096,8,768,1\nsmall,tiny,f32,NT,4,5,6,100\n";
const std::string reordered_rows = "768,8,4096,\"a,\nb\",tn,BF16,up,big\n6,5,4,,Nt,F32,tiny,small,100\n";
const std::string meaning = "big|up|bf16|TN|4096|8|768|1\nsmall|tiny|f32|NT|4|5|6|100\n";

std::string read(const std::string& text) {
  std::string lines;
  for (const auto& [suite, name, gemm, count] : parse_cases(text, "f.csv")) {
    lines += concat(suite, '|', name, '|', gemm.types.name, '|', gemm.ops(), '|', gemm.m(), '|', gemm.n(),
                    '|', gemm.k(), '|', gemm.batch(), '\n');
  }
  return lines;
}

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string result;
  for (const char c : text) result += c == from ? to : std::string(1, c);
  return result;
}

std::string utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\ufeff" + text) {
    const auto high = static_cast<char>(unit >> 8);
    const auto low = static_cast<char>(unit);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

}  // namespace

TEST_CASE("the ways in which people save a table all mean the same", "[case_file]") {
  const std::string plain = header + rows;
  const std::string text = GENERATE_COPY(values<std::string>({
      plain,
      plain.substr(0, plain.size() - 1),
      "\xef\xbb\xbf" + plain,
      replaced(plain, '\n', "\r\n"),
      replaced(plain, '\n', "\r"),
      replaced(plain, ',', ";"),
      replaced(plain, ',', "\t"),
      replaced(plain, ',', " \xc2\xa0, "),
      replaced(plain, '\n', ",,\n"),
      replaced(plain, '\n', "\n\n , ,\n"),
      "My \"best, shapes; m, n\n\nsep=,\n" + plain,
      header + "big,up,bf16,TN,4096,8,768,1\n" + header + "small,tiny,f32,NT,4,5,6,100\n",
      header + "\"big\", \"up\" ,\"bf16\",TN,\"4096\",8.0,768.00,\nsmall,tiny,f32,NT,4,5,6,100\n",
      "K,N,M,Note,OPS,Types,Name,Suite,Batch\n" + reordered_rows,
  }));
  CAPTURE(text);
  CHECK(read(text) == meaning);
}

TEST_CASE("UTF-16 is read in both byte orders", "[case_file]") {
  const std::u16string text = u"name\ttypes\tops\tm\tn\tk\r\né名😀\tf16\tNN\t1\t2\t3\r\n";
  CHECK(read(utf16(text, GENERATE(false, true))) == "cases|é名😀|f16|NN|1|2|3|1\n");
}

TEST_CASE("suite, name and batch may be left out", "[case_file]") {
  CHECK(read("types,ops,m,n,k\ni8,CN,1,2,3\n") == "cases|line-2|i8|CN|1|2|3|1\n");
}

TEST_CASE("pointer arrays are asked for by a column, and point at 16-byte boundaries", "[case_file]") {
  const std::vector<BenchCase> cases = parse_cases(
      "types,ops,m,n,k,batch,Pointer_Arrays\nf64,NN,9,9,9,5,Yes\nf64,NN,9,9,9,5,\nf16acc16,NN,1,1,1,1,1\n",
      "f.csv");
  const auto symbol = [&](int row) { return symbol_of(cases[row].gemm.entry_point, cases[row].gemm.types); };
  CHECK(symbol(0) == "cublasGemmBatchedEx");
  CHECK(symbol(1) == "cublasGemmStridedBatchedEx");
  CHECK(symbol(2) == "cublasHgemmBatched");
  CHECK(cases[0].gemm.c.stride() == 82);
  CHECK(cases[1].gemm.c.stride() == 81);
}

TEST_CASE("bad input is refused with the file, the line and the cause", "[case_file]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "f.csv:1: the file is empty"},
      {rows, "f.csv:1: found no header"},
      {std::string("PK\3\4\0", 5), "f.csv:1: this is not a text file"},
      {"title\ntypes,ops,m,k\n", "f.csv:2: the header has no column 'n'"},
      {"types,ops,m,n,k,M\n", "f.csv:1: the header has two columns 'm'"},
      {"types,ops,m,n,k,pointer_arrays\nf16,NN,1,1,1,maybe", "f.csv:2: pointer_arrays is 'maybe'"},
      {header, "f.csv:1: there are no cases"},
      {header + "\na,b,fp16,NN,1,1,1,1", "f.csv:3: types is 'fp16', but must be one of f16, bf16"},
      {header + "a,\"b\nc\",f16,NN,1,1,1,1\na,b,f16,NX,1,1,1,1", "f.csv:4: ops is 'NX'"},
      {header + "a,b,f16,NN,0,1,1,1", "f.csv:2: m is '0'"},
      {header + "a,b,f16,NN,1,-4,1,1", "f.csv:2: n is '-4'"},
      {header + "a,b,f16,NN,1,1,2147483648,1", "f.csv:2: k is '2147483648'"},
      {header + "a,b,f16,NN,4.000,1,1,1", "f.csv:2: m is '4.000'"},
      {header + "a,b,f16,NN,1,1,1,1.5", "f.csv:2: batch is '1.5'"},
      {header + "a,b,f16,NN,1,1", "f.csv:2: k is empty"},
      {header + "a,b,f16,NN,4,096,1,1,1", "f.csv:2: this row has 9 fields"},
      {header + "a,\"b,f16,NN,1,1,1,1\n" + rows, "f.csv:2: a quote is opened and never closed"},
  }));
  CHECK_THROWS_WITH(read(text), StartsWith(message));
}

TEST_CASE("a file that cannot be read, or has no end, is refused", "[case_file]") {
  CHECK_THROWS_WITH(read_case_file("missing.csv"), StartsWith("missing.csv: No such file"));
  CHECK_THROWS_WITH(read_case_file("."), ContainsSubstring("directory"));
  CHECK_THROWS_WITH(read_case_file("/dev/zero"), ContainsSubstring("at most 16 MiB"));
}

TEST_CASE("the standard benchmark is built in, and its f16acc16 means cublasHgemm", "[case_file]") {
  const std::vector<BenchCase> cases = parse_cases(build_facts::standard_benchmark, "cases.csv");
  CHECK(cases.front().suite == "large");
  CHECK(cases.back().suite == "f32emu");
  for (const BenchCase& parsed : cases) {
    CHECK((parsed.gemm.entry_point.routine == Routine::typed) == (parsed.gemm.types.name == "f16acc16"));
  }
}

TEST_CASE("written results are a case file, with no name that a spreadsheet would run", "[case_file]") {
  std::ostringstream csv;
  write_csv_header(csv);
  write_csv_row(
      csv, {{"a,\"b\"", "=1+1", Case(types::tf32, "TT", 1000, 2000, 500)}, {Status::timed, "k", 1e-4, 2e-4}});
  write_csv_row(csv, {{"s", "n", Case(types::c32, "NN", 1, 2, 3)}, {Status::not_served, "complex"}});
  CHECK_THAT(csv.str(), ContainsSubstring(",timed,100.000,200.000,2.0000,20.00,k,no\n"));
  CHECK_THAT(csv.str(), ContainsSubstring(",not served,,,,,,no\n"));
  CHECK(read(csv.str()) == "a,\"b\"|'=1+1|tf32|TT|1000|2000|500|1\ns|n|c32|NN|1|2|3|1\n");
}

}  // namespace tgblas::validation
