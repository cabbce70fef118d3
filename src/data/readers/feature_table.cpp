#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/indices.hpp"
#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/readers.hpp"
#include "data/readers/sample_rows.hpp"
#include "io/csv.hpp"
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

    const std::optional<double> value = parse(text, column);
    if (!value) {
      fail(column, text.empty() ? "the cell is empty" : in_quotes(text) + " is not a number",
           fmt::format(
               "correct it, or remove the row; if the column holds no features, name it with `ignore_columns` {0} "
               "or `group_column` {0}",
               in_quotes(csv_.header()[column])));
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

  [[noreturn]] void fail(std::size_t column, const std::string& cause, const std::string& advice) const {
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

/// Takes the features out of the open columns: those that a model expects.
Indices take_known_features(const SampleTable& table, Roles& roles, const Expected& target) {
  std::unordered_set<std::string> wanted;
  for (const std::string& name : target.columns) wanted.insert(lower_case(name));
  const auto is_wanted = [&](std::size_t j) { return wanted.contains(lower_case(table.columns()[j].name)); };
  Indices features = roles.open;
  std::erase_if(features, std::not_fn(is_wanted));
  std::erase_if(roles.open, is_wanted);
  return features;
}

/// All the open columns but those that would give the labels away: the ids of the rows, and the labels in another form.
Indices take_all_features(const SampleTable& table, Roles& roles, Observer& observer) {
  Indices features;
  Indices others;
  for (const std::size_t j : std::exchange(roles.open, {})) {
    const Column& column = table.columns()[j];
    const bool is_label = roles.labels.size() == 1 && suggests_labels(column.name) &&
                          column.cells == table.columns()[roles.labels[0]].cells;
    (is_label || (suggests_ids(column.name) && column.tells_rows_apart()) ? others : features).push_back(j);
  }
  if (!others.empty()) {
    observer.warning({fmt::format("{}: left out {}, since ids and copies of the labels are no features",
                                  printable(table.path()), list_some(names_of(table, others)))});
  }
  return features;
}

Indices settle_columns(const SampleTable& table, Roles& roles, const ReadOptions& options, const Expected& target,
                       Observer& observer) {
  Indices features = take_known_features(table, roles, target);
  if (options.need_labels) find_labels(table, roles, /*is_sheet=*/false);
  if (options.need_labels && target.dimensions == 0) hint_at_groups(table, roles, observer);
  if (features.empty()) features = take_all_features(table, roles, observer);
  if (!roles.open.empty()) {
    observer.warning({fmt::format("left out {} that the training data did not have: {}",
                                  count_of(roles.open.size(), "column"), list_some(names_of(table, roles.open)))});
  }
  if (features.empty()) {
    throw Error(
        "the table has neither a column of pictures nor feature columns; the columns are " + table.column_names(),
        "its header could be path,label for images, or label,f0,f1,... for features");
  }
  if (features.size() > kMaxDimensions)
    throw Error(fmt::format("the table has more than the limit of {} feature columns", kMaxDimensions));
  return features;
}

}  // namespace

VectorTable read_feature_table(const SampleTable& table, Roles roles, const ReadOptions& options,
                               const Expected& target, Account& account) {
  const Indices columns = settle_columns(table, roles, options, target, account.observer());
  VectorTable data{.vectors = {0, columns.size()}};
  for (const std::size_t j : columns) data.columns.push_back(table.columns()[j].name);

  SampleRows rows(table, roles, options);
  NumberReader numbers(rows.csv());
  std::vector<std::string> cells;
  std::size_t count = 0;

  for (Sample sample; rows.next(sample, cells);) {
    throw_if_cancelled(account.observer());
    sample.row = ++count;
    // Past the budget, rows are only counted, so that the error can give the whole amount.
    if (options.memory.needed({count, columns.size()}) > options.memory.bytes) continue;
    data.samples.push_back(sample);
    data.vectors.resize_rows(count);
    const std::span<float> values = data.vectors.row(count - 1);
    for (std::size_t j = 0; j < columns.size(); ++j) values[j] = numbers.read(cells[columns[j]], columns[j]);
  }
  options.memory.require({count, columns.size(), rows.class_count()});
  numbers.finish();
  const Indices chosen = rows.chosen(/*is_sheet=*/false, account);
  if (chosen.size() < count) {
    data.samples = select(data.samples, chosen);
    data.vectors = select_vectors(data.vectors, chosen);
  }
  if (options.need_labels) drop_total_row(data, table.path(), account.observer());
  return data;
}

}  // namespace svmtool
