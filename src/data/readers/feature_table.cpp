#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/indices.hpp"
#include "base/limits.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/readers/readers.hpp"
#include "data/readers/sample_table.hpp"
#include "io/csv.hpp"
#include "io/input_file.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

constexpr const char* kPlainNumbers = "save the numbers with a decimal point, and no thousands separator";

/// "1,234" may be a thousand and more, or one and a bit; "0,234" and "1,23" cannot.
bool may_group_thousands(std::string_view text, std::size_t comma) {
  const std::size_t first = text.find_first_not_of("+-");
  return text.size() - comma == 4 && comma > first && comma - first <= 3 && text[first] != '0';
}

/// Reads the numbers of one table, which must agree on their decimal mark.
class NumberReader {
 public:
  explicit NumberReader(const CsvReader& csv) : csv_(csv), commas_are_decimal_(csv.separator() == ';') {}

  float read(const std::string& cell, std::size_t column) {
    const std::string_view text = trim(cell);
    if (text.empty()) fail(column, "the cell is empty", "fill it in, or remove the row");
    const std::optional<double> value = parse(text, column);
    if (!value) {
      fail(column, in_quotes(text) + " is not a number", "every column but label, path and group must hold numbers");
    }
    if (!first_comma_.empty() && saw_point_) {
      fail(column, fmt::format("the table mixes decimal points with commas (first at {})", first_comma_),
           kPlainNumbers);
    }
    if (const auto fault = feature_value_fault(*value)) fail(column, *fault, "correct it, or remove the row");
    return static_cast<float>(*value);
  }

  void finish() const {
    if (first_comma_.empty() || commas_are_decimal_) return;
    throw Error(first_comma_ + ": it is unclear whether the comma marks decimals or thousands", kPlainNumbers);
  }

 private:
  std::optional<double> parse(std::string_view text, std::size_t column) {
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

  [[noreturn]] void fail(std::size_t column, const std::string& cause, const char* advice) const {
    throw Error(csv_.place(column) + ": " + cause, advice);
  }

  const CsvReader& csv_;
  bool commas_are_decimal_;
  bool saw_point_ = false;
  std::string first_comma_;
};

/// Spreadsheets often end with a row of totals, which would otherwise become a class of one sample.
void drop_total_row(VectorTable& data, const std::string& path, Observer& observer) {
  constexpr std::array<std::string_view, 6> kNames{"total", "totals", "grand total", "sum", "mean", "average"};
  const std::string label = data.samples.back().label();
  if (data.samples.size() < 2 || std::ranges::count(kNames, lower_case(label)) == 0) return;
  if (std::ranges::count(data.samples, label, &Sample::label) > 1) return;
  observer.warning(
      {fmt::format("{}: left out the last row, {}, as a summary of the others", printable(path), in_quotes(label))});
  data.samples.pop_back();
  data.vectors.resize_rows(data.samples.size());
}

}  // namespace

VectorTable read_feature_table(const std::string& path, const ReadOptions& options, Observer& observer) {
  const InputFile file(path);
  SampleTable table({file, options.encoding}, options.need_labels);
  const Indices& columns = table.other_columns();
  if (columns.empty()) {
    throw Error("the table has neither a \"path\" column nor feature columns",
                "its header should be path,label for images, or label,f0,f1,... for features");
  }
  if (columns.size() > kMaxDimensions) {
    throw Error(fmt::format("the table has more than the limit of {} feature columns", kMaxDimensions));
  }
  VectorTable data{.vectors = {0, columns.size()}, .columns = select(table.csv().header(), columns)};

  NumberReader numbers(table.csv());
  std::vector<std::string> cells;
  std::size_t rows = 0;
  for (Sample sample; table.next(sample, cells); ++rows) {
    throw_if_cancelled(observer);
    // Past the budget, rows are only counted, so that the error can give the whole amount.
    if (options.memory.needed(rows + 1, columns.size()) > options.memory.bytes) continue;
    data.samples.push_back(sample);
    data.vectors.resize_rows(rows + 1);
    for (std::size_t j = 0; j < columns.size(); ++j)
      data.vectors(rows, j) = numbers.read(cells[columns[j]], columns[j]);
  }
  if (rows == 0) throw Error("the table has a header but no rows");
  options.memory.require(rows, columns.size());
  numbers.finish();
  table.report(path, observer);
  if (options.need_labels) drop_total_row(data, path, observer);

  return data;
}

}  // namespace svmtool
