#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/csv.hpp"

namespace svmtool {

/// Reads the numbers of one table, which must agree on their decimal mark.
class NumberReader {
 public:
  enum Role { Features, Targets };

  NumberReader(const CsvReader& csv, Role role) : csv_(csv), role_(role), commas_are_decimal_(csv.separator() == ';') {}

  /// Throws, naming its place, unless the cell holds a number within the limit.
  double read(const std::string& cell, std::size_t column);

  /// Throws if the commas that were read could as well group thousands.
  void finish() const;

 private:
  std::optional<double> parse(std::string_view text, std::size_t column);
  void note_marks(std::string_view text, double value, std::size_t column);
  [[nodiscard]] std::string advice_on_text(std::size_t column) const;
  [[noreturn]] void fail(std::size_t column, const std::string& cause, const std::string& advice) const;

  const CsvReader& csv_;
  Role role_;
  bool commas_are_decimal_;
  bool saw_point_ = false;
  std::string first_comma_;
  bool saw_hundreds_ = false;
  bool saw_decimals_ = false;
  std::string first_mark_;
};

}  // namespace svmtool
