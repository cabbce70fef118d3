#include "data/readers/number_reader.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/tokens.hpp"
#include "data/readers/readers.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

std::string advice_on_text(NumberReader::Role role, const std::string& column) {
  if (role == NumberReader::Targets)
    return "correct it, or name it with `ignore_label`; if another column holds the numbers, name that with "
           "`label_column`";
  return fmt::format(
      "correct it, or remove the row; if the column holds no features, name it with `ignore_columns` {0} or "
      "`group_column` {0}",
      in_quotes(column));
}

}  // namespace

NumberReader::NumberReader(const TableReader& rows, Role role, const SampleTable& table, const Indices& columns)
    : rows_(rows), role_(role) {
  for (const std::size_t j : columns) {
    for (const std::string& cell : table.columns()[j].values)
      learn(parse_localised_number(trim(cell)).value_or(LocalisedNumber()));
  }
}

void NumberReader::learn(const LocalisedNumber& number) {
  if (number.decimal_mark != 0 && !number.in_doubt) marks_[number.decimal_mark == ',' ? 1 : 0].is_decimal = true;
  if (number.thousands_mark == '.') marks_[0].groups = true;
  if (number.thousands_mark == ',') marks_[1].groups = true;
  saw_hundreds_ = saw_hundreds_ || (number.decimal_mark == 0 && std::abs(number.value) >= 100);
}

double NumberReader::read(const TableCell& cell, std::size_t column) {
  const std::string_view text = trim(cell.text);
  std::optional<LocalisedNumber> number = parse_localised_number(text);
  if (!number) {
    const std::string cause = text.empty() ? "the cell is empty" : in_quotes(text) + " is not a number";
    throw Error(rows_.place(column) + ": " + cause, advice_on_text(role_, rows_.header()[column]));
  }
  learn(*number);
  if (number->in_doubt && cell.type != TableCell::Number) {
    Mark& mark = marks_[number->decimal_mark == ',' ? 1 : 0];
    if (mark.first_doubt.empty()) {
      mark.first_doubt = rows_.place(column) + ": " + in_quotes(text);
      mark.was_read_as_grouping = mark.groups;
    }
    if (mark.groups) number->value = std::round(1000 * number->value);
  }
  if (const auto fault = feature_value_fault(number->value))
    throw Error(rows_.place(column) + ": " + *fault, "correct it, or remove the row");
  return number->value;
}

void NumberReader::finish() const {
  for (std::size_t m = 0; m < marks_.size(); ++m) {
    const Mark& mark = marks_[m];
    const bool is_mixed = marks_[1 - m].is_decimal || !marks_[1 - m].first_doubt.empty();
    // With semicolons, either mark may be the decimal one. But counts such as 717 and 1,595 are no fractions.
    const bool is_usual = rows_.separator() == ';' ? role_ == Features || !saw_hundreds_ : m == 0;
    const bool is_clear =
        mark.groups ? mark.was_read_as_grouping && !mark.is_decimal : !is_mixed && (mark.is_decimal || is_usual);
    if (mark.first_doubt.empty() || is_clear) continue;
    throw Error(mark.first_doubt + " could have decimals or thousands" +
                    (is_mixed ? ": the table mixes points and commas" : ""),
                "save the numbers with a decimal point, and no thousands separator; or with four decimals");
  }
}

}  // namespace svmtool
