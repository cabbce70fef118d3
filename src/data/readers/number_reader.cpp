#include "data/readers/number_reader.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/tokens.hpp"
#include "data/readers/readers.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

constexpr const char* kPlainNumbers = "save the numbers with a decimal point, and no thousands separator";

/// "1,234" may be a thousand and more, or one and a bit; "0,234" and "1,23" cannot.
bool may_group_thousands(std::string_view text, std::size_t comma) {
  const std::size_t first = text.find_first_not_of("+-");
  return text.size() - comma == 4 && comma > first && comma - first <= 3 && text[first] != '0';
}

}  // namespace

double NumberReader::read(const std::string& cell, std::size_t column) {
  const std::string_view text = trim(cell);
  const std::optional<double> value = parse(text, column);
  if (!value)
    fail(column, text.empty() ? "the cell is empty" : in_quotes(text) + " is not a number", advice_on_text(column));
  if (!first_comma_.empty() && saw_point_) {
    fail(column, fmt::format("the table mixes decimal points with commas (first at {})", first_comma_), kPlainNumbers);
  }
  if (role_ == Targets && csv_.separator() == ';') note_marks(text, *value, column);
  if (const auto fault = feature_value_fault(*value)) fail(column, *fault, "correct it, or remove the row");
  return *value;
}

/// With semicolons, either mark may be the decimal one. But counts such as 717 and 1,595 are no fractions.
void NumberReader::note_marks(std::string_view text, double value, std::size_t column) {
  const std::size_t mark = text.find_first_of(".,");
  saw_hundreds_ = saw_hundreds_ || (mark == std::string_view::npos && std::abs(value) >= 100);
  if (mark == std::string_view::npos) return;
  saw_decimals_ = saw_decimals_ || !may_group_thousands(text, mark);
  if (first_mark_.empty()) first_mark_ = csv_.place(column) + ": " + in_quotes(text);
}

void NumberReader::finish() const {
  if (saw_hundreds_ && !saw_decimals_ && !first_mark_.empty())
    throw Error(first_mark_ + " could have decimals, or be a thousand and more",
                "save the numbers with no thousands separator, or with four decimals");
  if (first_comma_.empty() || commas_are_decimal_) return;
  throw Error(first_comma_ + ": it is unclear whether the comma marks decimals or thousands", kPlainNumbers);
}

std::optional<double> NumberReader::parse(std::string_view text, std::size_t column) {
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";
  if (text.starts_with(kMinusSign)) return parse("-" + std::string(text.substr(kMinusSign.size())), column);
  saw_point_ = saw_point_ || text.find('.') != std::string_view::npos;
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return parse_number(text);
  if (first_comma_.empty()) first_comma_ = csv_.place(column);
  commas_are_decimal_ = commas_are_decimal_ || !may_group_thousands(text, comma);
  std::string with_point(text);
  with_point[comma] = '.';
  return parse_number(with_point);
}

std::string NumberReader::advice_on_text(std::size_t column) const {
  if (role_ == Targets)
    return "correct it, or remove the row; if another column holds the numbers, name it with `label_column`";
  return fmt::format(
      "correct it, or remove the row; if the column holds no features, name it with `ignore_columns` {0} "
      "or `group_column` {0}",
      in_quotes(csv_.header()[column]));
}

void NumberReader::fail(std::size_t column, const std::string& cause, const std::string& advice) const {
  throw Error(csv_.place(column) + ": " + cause, advice);
}

}  // namespace svmtool
