// Delimited text as spreadsheets and people write it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tgblas::validation {

// Drops a byte-order mark, turns UTF-16 into UTF-8, and turns every kind of line end into '\n'.
std::string plain_text(std::string_view bytes);

struct Record {
  int line = 0;                     // where it starts, from 1
  std::vector<std::string> fields;  // unquoted, and without the spaces around them
  bool quotes_closed = true;
};

class RecordReader {
 public:
  RecordReader(std::string_view text, char delimiter, int first_line = 1)
      : rest_(text), delimiter_(delimiter), line_(first_line) {}

  std::optional<Record> next();

 private:
  std::string read_field(Record& record);
  std::string read_quoted(Record& record);

  std::string_view rest_;
  char delimiter_;
  int line_;
};

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

// `text` as one field of a CSV file. An apostrophe keeps a spreadsheet from making a formula, a number
// or a date of it.
std::string csv_field(const std::string& text);

}  // namespace tgblas::validation
