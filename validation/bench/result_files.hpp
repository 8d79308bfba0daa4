// The benchmark's results as CSV and as JSON.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "bench/results.hpp"

namespace tgblas::validation {

// What these write can be read as a case file. `details` are the further columns that its cases need.
void write_csv_header(std::ostream& out, const Columns& details = {});
void write_csv_row(std::ostream& out, const Result& result, const Columns& details = {});

struct Setting {
  std::string gpu;
  std::string cublas;
  std::string mode;
  bool quick = false;
};

void write_json(std::ostream& out, const Setting& setting, const std::vector<Result>& results);

}  // namespace tgblas::validation
