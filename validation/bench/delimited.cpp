#include "bench/delimited.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace tgblas::validation {
namespace {

void append_utf8(std::string& text, char32_t code) {
  const int continuations = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned lead = continuations == 0 ? 0 : 0xff80U >> continuations;
  text += static_cast<char>(lead | code >> (6 * continuations));
  for (int i = continuations - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    const bool starts_pair = (code & 0xfc00) == 0xd800 && at + 3 < bytes.size();
    if (starts_pair) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit(at) & 0x3ff);
    }
    append_utf8(text, code);
  }
  return text;
}

// Without its digits and punctuation, a number, date, time or truth value leaves one of a few words.
bool reads_as_value(std::string_view text) {
  std::string word = lower_case(text);
  if (word == "true" || word == "false") return true;
  if (word.find_first_of("0123456789") == std::string::npos) return false;
  std::erase_if(
      word, [](char c) { return std::string_view("0123456789 .,:/+-%$()").find(c) != std::string::npos; });
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  return word.empty() || word == "e" || word == "am" || word == "pm" ||
         (word.size() >= 3 &&
          std::ranges::any_of(months, [&](auto month) { return month.starts_with(word); }));
}

}  // namespace

std::string plain_text(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xfe\xff");
  const std::string utf8 =
      big_endian || bytes.starts_with("\xff\xfe") ? from_utf16(bytes, big_endian) : std::string(bytes);
  std::string text;
  for (std::size_t at = utf8.starts_with("\xef\xbb\xbf") ? 3 : 0; at < utf8.size(); ++at) {
    if (utf8[at] != '\r') {
      text += utf8[at];
    } else if (utf8[at + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

std::optional<Record> RecordReader::next() {
  if (rest_.empty()) return std::nullopt;
  Record record{.line = line_, .fields = {}};
  for (char ended_by = delimiter_; ended_by == delimiter_;) {
    record.fields.push_back(read_field(record));
    if (rest_.empty()) break;
    ended_by = rest_.front();
    rest_.remove_prefix(1);
  }
  ++line_;
  return record;
}

// Stops at the delimiter or line end that follows the field.
std::string RecordReader::read_field(Record& record) {
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  std::string field = rest_.starts_with('"') ? read_quoted(record) : "";
  const std::size_t end = std::min(rest_.find_first_of(std::string{delimiter_, '\n'}), rest_.size());
  field += rest_.substr(0, end);
  rest_.remove_prefix(end);
  return std::string(trimmed(field));
}

// Inside quotes, two quotes stand for one.
std::string RecordReader::read_quoted(Record& record) {
  std::string text;
  while (true) {
    const std::size_t closing = rest_.find('"', 1);
    if (closing == std::string_view::npos) {
      record.quotes_closed = false;
      rest_ = {};
      return text;
    }
    const std::string_view part = rest_.substr(1, closing - 1);
    text += part;
    line_ += static_cast<int>(std::ranges::count(part, '\n'));
    rest_.remove_prefix(closing + 1);
    if (!rest_.starts_with('"')) return text;
    text += '"';
  }
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  for (std::size_t size = std::string_view::npos; size != text.size();) {
    size = text.size();
    for (const std::string_view space : {{" "}, {"\t"}, {"\n"}, no_break_space}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string csv_field(const std::string& text) {
  std::string safe = text.find_first_of("=+-@") == 0 || reads_as_value(text) ? "'" + text : text;
  if (safe.find_first_of(",;\t\"\n") == std::string::npos) return safe;
  std::string quoted = "\"";
  for (const char c : safe) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace tgblas::validation
