#include "shim/observe/ledger.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <utility>
#include <vector>

namespace tgblas::shim {
namespace {

constexpr std::size_t top_shapes = 12;
constexpr std::size_t top_differences = 40;

template <class... Values>
std::string formatted(const char* format, Values... values) {
  std::array<char, 256> text{};
  std::snprintf(text.data(), text.size(), format, values...);
  return text.data();
}

std::string count_of(std::uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

std::string calls_text(std::uint64_t calls) { return count_of(calls, "call", "calls"); }

std::string flops_text(double flops) {
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
  std::size_t power = 0;
  for (; flops >= 999.5 && power + 1 < prefixes.size(); ++power) flops /= 1000;
  return formatted("%.3g %sFLOP", flops, prefixes.at(power));
}

using ShapeTally = std::pair<GemmShape, Tally>;

// Records of one shape are neighbours, because the shape is their first member.
std::vector<ShapeTally> by_shape(const Tallies& gemms) {
  std::vector<ShapeTally> shapes;
  for (const auto& [record, tally] : gemms) {
    if (shapes.empty() || shapes.back().first != record.shape) shapes.emplace_back(record.shape, Tally{});
    Tally& sum = shapes.back().second;
    sum.amount += tally.amount;
    if (tally.kernel != nullptr) sum.kernel = tally.kernel;
    sum.verified += tally.verified;
    sum.mismatches += tally.mismatches;
    sum.worst_difference = std::max(sum.worst_difference, tally.worst_difference);
  }
  return shapes;
}

// A line for each of the first shapes.
template <class Line>
std::string list(const std::vector<ShapeTally>& shapes, std::size_t most, const Line& line) {
  std::string text;
  for (std::size_t index = 0; index < std::min(most, shapes.size()); ++index) {
    text += line(name_of(shapes[index].first), shapes[index].second);
  }
  if (shapes.size() > most) text += "    and " + std::to_string(shapes.size() - most) + " more\n";
  return text;
}

}  // namespace

std::string describe_service(const Ledger& ledger) {
  const double all_flops = ledger.served.flops + ledger.forwarded.flops;
  const auto percent = [&](const Amount& part) { return all_flops > 0 ? 100 * part.flops / all_flops : 0; };
  const auto amount_text = [&](const Amount& part) {
    return calls_text(part.calls) + ", " + flops_text(part.flops) + formatted(" (%.1f%%)", percent(part));
  };
  std::string text = "  served " + amount_text(ledger.served) + "\n";
  text += "  forwarded " + amount_text(ledger.forwarded) + "\n";
  for (const auto& [cause, amount] : ledger.forwarded_by_cause) {
    text += "    " + amount_text(amount) + ": " + cause + "\n";
  }

  std::vector<ShapeTally> shapes = by_shape(ledger.gemms);
  if (shapes.empty()) return text;
  std::ranges::sort(shapes, std::greater{},
                    [](const ShapeTally& shape) { return shape.second.amount.flops; });
  text += formatted("  top shapes:\n    %6s %9s  %-38s %s\n", "FLOPs", "calls", "types, ops, m x n x k",
                    "kernel");
  text += list(shapes, top_shapes, [&](const std::string& name, const Tally& tally) {
    return formatted("    %5.1f%% %9s  %-38s %s\n", percent(tally.amount),
                     std::to_string(tally.amount.calls).c_str(), name.c_str(),
                     tally.kernel != nullptr ? tally.kernel : "(forwarded)");
  });
  if (ledger.unlisted > 0)
    text += "    and " + calls_text(ledger.unlisted) + " of shapes that were not kept\n";
  return text;
}

std::string describe_verification(const Ledger& ledger) {
  std::vector<ShapeTally> shapes = by_shape(ledger.gemms);
  std::erase_if(shapes, [](const ShapeTally& shape) { return shape.second.verified == 0; });
  std::ranges::sort(shapes, std::greater{}, [](const ShapeTally& shape) {
    return std::pair(shape.second.mismatches > 0, shape.second.worst_difference);
  });
  std::uint64_t verified = 0;
  std::uint64_t mismatches = 0;
  for (const auto& [shape, tally] : shapes) {
    verified += tally.verified;
    mismatches += tally.mismatches;
  }

  std::string text = "verified " + calls_text(verified) + " of " +
                     count_of(shapes.size(), "shape", "shapes") +
                     " against cuBLAS: " + count_of(mismatches, "mismatch", "mismatches") + "\n";
  for (const auto& [cause, calls] : ledger.unverified_by_cause) {
    text += "  skipped " + calls_text(calls) + ": " + cause + "\n";
  }
  if (!shapes.empty()) text += "  worst difference, relative to the size of the sum:\n";
  return text + list(shapes, top_differences, [](const std::string& name, const Tally& tally) {
           return formatted("    %8.1e  %s%s\n", tally.worst_difference, name.c_str(),
                            tally.mismatches > 0 ? "  MISMATCH" : "");
         });
}

}  // namespace tgblas::shim
