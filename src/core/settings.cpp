#include "core/settings.hpp"

#include <unistd.h>

#include <charconv>
#include <optional>

#include "core/check.hpp"

namespace tgblas {
namespace {

// Of a word in a list such as "auto, always or off".
std::optional<std::int64_t> index_in(std::string_view list, std::string_view wanted) {
  for (std::int64_t index = 0; !list.empty();) {
    const std::string_view word = list.substr(0, list.find_first_of(", "));
    list.remove_prefix(std::min(word.size() + 1, list.size()));
    if (word.empty() || word == "or") continue;
    if (word == wanted) return index;
    ++index;
  }
  return std::nullopt;
}

std::optional<std::int64_t> parse(const SettingRow& row, std::string_view value) {
  if (value.empty()) return row.initial;
  if (row.kind == SettingKind::text) return 1;
  if (row.kind != SettingKind::amount) return index_in(row.rule, value);
  std::int64_t amount = 0;
  const auto [end, problem] = std::from_chars(value.begin(), value.end(), amount);
  if (problem != std::errc{} || end != value.end() || amount < 0 || amount > row.most) return std::nullopt;
  return amount;
}

Error unknown_name(std::string_view name) {
  std::string message = std::string(name) + " is not one of";
  const char* separator = " ";
  for (const SettingRow& row : setting_table) {
    if (&row == &row_of(Setting::run)) continue;
    message.append(separator).append(row.name);
    separator = ", ";
  }
  return {ErrorKind::invalid_value, message};
}

}  // namespace

Settings::Settings() {
  for (std::size_t index = 0; index < values_.size(); ++index) {
    values_[index].number = setting_table[index].initial;
  }
}

std::vector<Settings::Ignored> Settings::read_environment() {
  std::vector<Ignored> ignored;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::string_view name = assignment.substr(0, assignment.find('='));
    const SettingRow* const row = find_setting(name);
    if (row == nullptr ? !name.starts_with("TGBLAS_") : row->kind == SettingKind::simulator) continue;
    const MaybeError error = set(name, assignment.substr(std::min(name.size() + 1, assignment.size())));
    if (error && name.starts_with("TGBLAS_")) ignored.push_back({std::string(name), *error});
  }
  std::ranges::sort(ignored, {}, &Ignored::variable);
  return ignored;
}

MaybeError Settings::set(std::string_view name, std::string_view value) {
  const SettingRow* const row = find_setting(name);
  if (row == nullptr) return unknown_name(name);
  if (row->kind == SettingKind::simulator) return broken_rule(name, value, "be set in the environment");
  const std::optional<std::int64_t> number = parse(*row, value);
  if (!number) return broken_rule(name, value, "be " + std::string(row->rule));

  const std::scoped_lock lock(texts_mutex_);
  Value& kept = values_[row - setting_table.data()];
  kept.text = texts_.emplace(value).first->c_str();
  kept.number = *number;
  return {};
}

}  // namespace tgblas
