#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include "base/indices.hpp"
#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/number_reader.hpp"
#include "data/readers/readers.hpp"
#include "data/readers/sample_rows.hpp"
#include "data/targets.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

/// Spreadsheets often end with a row of totals, which would otherwise become a class of one sample, or a huge target.
class TotalRow {
 public:
  /// Notes a row that is named as a total: in its label or, where the target is a number, in its first cell.
  void watch(const Sample& sample, const std::string& first_cell) {
    constexpr std::array<std::string_view, 6> kNames{"total", "totals", "grand total", "sum", "mean", "average"};
    const std::string name = std::holds_alternative<double>(sample.target) ? first_cell : target_text(sample.target);
    if (std::ranges::count(kNames, lower_case(name)) > 0) first_rows_.emplace(name, sample.row);
  }

  void drop(VectorTable& data, const std::string& path, Observer& observer) const {
    for (const auto& [name, row] : first_rows_) {
      if (data.samples.size() < 2 || row != data.samples.back().row) continue;
      observer.warning(
          {fmt::format("{}: left out the last row, {}, as a summary of the others", printable(path), in_quotes(name))});
      data.samples.pop_back();
      data.vectors.resize_rows(data.samples.size());
      return;
    }
  }

 private:
  std::map<std::string, std::size_t> first_rows_;
};

/// Takes the columns that a model expects out of the open ones, and returns them.
Indices take_known_features(const SampleTable& table, Roles& roles, const Expected& target) {
  std::unordered_set<std::string> wanted;
  for (const std::string& name : target.columns) wanted.insert(lower_case(name));
  const auto is_wanted = [&](std::size_t j) { return wanted.contains(lower_case(table.columns()[j].name)); };
  Indices features = roles.open;
  features.insert(features.end(), roles.kept.begin(), roles.kept.end());
  std::ranges::sort(features);
  std::erase_if(features, std::not_fn(is_wanted));
  std::erase_if(roles.open, is_wanted);
  return features;
}

/// All the open columns but those that would give the labels away: the ids of the rows, and the labels in another form.
Indices take_all_features(const SampleTable& table, Roles& roles, Observer& observer) {
  Indices features = roles.kept;
  Indices others;
  for (const std::size_t j : std::exchange(roles.open, {})) {
    const Column& column = table.columns()[j];
    const bool is_label = roles.labels.size() == 1 && suggests_labels(column.name) &&
                          column.cells == table.columns()[roles.labels[0]].cells;
    const bool is_id = suggests_ids(column.name) && column.tells_rows_apart();
    const bool is_group = plainly_names_groups(column.name) && (suggests_ids(column.name) || !column.is_numeric());
    (is_label || is_id || is_group ? others : features).push_back(j);
  }
  std::ranges::sort(features);
  if (!others.empty()) {
    observer.warning({fmt::format("{}: left out {}, since ids and copies of the labels are no features",
                                  printable(table.path()), list_some(names_of(table, others)))});
  }
  return features;
}

Indices settle_columns(const SampleTable& table, Roles& roles, const ReadOptions& options, const Expected& target,
                       Account& account) {
  Observer& observer = account.observer();
  Indices features = take_known_features(table, roles, target);
  if (options.need_labels) find_labels(table, roles, /*is_sheet=*/false, options.targets);
  // A model that does not know the names of its columns may need every one.
  if (target.dimensions == 0 || !features.empty()) find_provenance(table, roles, options, account);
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

/// Whether the numeric targets only rise or only fall along `order`, but for one step in twenty. True if no
/// target is a number.
bool has_sorted_targets(std::span<const Sample> samples, const Indices& order) {
  std::size_t rises = 0;
  std::size_t falls = 0;
  const double* before = nullptr;
  for (const std::size_t row : order) {
    const double* number = std::get_if<double>(&samples[row].target);
    if (number == nullptr) continue;
    if (before != nullptr && *number != *before) ++(*number > *before ? rises : falls);
    before = number;
  }
  return 20 * std::min(rises, falls) <= rises + falls;
}

/// Whether a column of `values`, which has a row for each of `samples`, numbers the rows. Rows are often numbered class
/// by class, so such a column gives the labels away. In a regression it may be a dose or a year, and counts only if the
/// targets are sorted along it.
bool numbers_the_rows(const Matrix<float>& values, std::size_t column, std::span<const Sample> samples) {
  constexpr std::size_t kFewestNumbered = 10;
  if (values.rows() < kFewestNumbered) return false;
  std::vector<float> numbers;
  for (std::size_t i = 0; i < values.rows(); ++i) {
    const float number = values(i, column);
    if (number != std::floor(number) || (i > 0 && number == numbers.back())) return false;
    numbers.push_back(number);
  }
  Indices order = all_indices(numbers.size());
  std::ranges::sort(order, {}, [&](std::size_t row) { return numbers[row]; });
  std::vector<float> steps(order.size() - 1);
  for (std::size_t k = 0; k < steps.size(); ++k) steps[k] = numbers[order[k + 1]] - numbers[order[k]];
  const float least = std::ranges::min(steps);
  if (least == 0) return false;
  // Rows may have been removed since they were numbered. Once they are shuffled too, few gaps may be left, or a
  // measurement in whole units would pass.
  const bool is_in_order = std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater<>());
  if (10 * std::ranges::count(steps, least) < (is_in_order ? 5 : 9) * std::ssize(steps)) return false;
  return has_sorted_targets(samples, order);
}

/// Rows are numbered from 0 or 1. A column that steps evenly from elsewhere may be a measurement, such as a series of
/// temperatures, unless it is named as an id.
void require_plain_row_numbers(const VectorTable& data, std::size_t column) {
  const auto starts_count = [&](std::size_t row) { return data.vectors.dense()(row, column) <= 1; };
  if (suggests_ids(data.columns[column]) || std::ranges::any_of(all_indices(data.samples.size()), starts_count)) return;
  const std::string name = in_quotes(data.columns[column]);
  throw Error(fmt::format("the column {} rises evenly: it may number the rows, and give the labels away", name),
              fmt::format("use `ignore_columns` {0} if it does, or `keep_columns` {0} if it is a measurement", name));
}

/// Drops the features that number the rows, unless none would be left. `columns` are their positions in the table.
void leave_out_row_numbers(VectorTable& data, const Indices& columns, const Roles& roles, Account& account) {
  Indices features;
  std::vector<std::string> names;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (std::ranges::count(roles.kept, columns[j]) == 0 && numbers_the_rows(data.vectors.dense(), j, data.samples)) {
      if (columns.size() > 1) require_plain_row_numbers(data, j);
      names.push_back(in_quotes(data.columns[j]));
    } else {
      features.push_back(j);
    }
  }
  if (names.empty() || features.empty()) return;
  Vectors narrower(data.samples.size(), features.size());
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    for (std::size_t j = 0; j < features.size(); ++j) narrower(i, j) = data.vectors(i, features[j]);
  }
  data.vectors = std::move(narrower);
  data.columns = select(data.columns, features);
  account.add(fmt::format("left out {}, which counts the rows (`keep_columns` keeps it)", list_some(names)));
}

}  // namespace

VectorTable read_feature_table(const SampleTable& table, Roles roles, const ReadOptions& options,
                               const Expected& target, Account& account) {
  const Indices columns = settle_columns(table, roles, options, target, account);
  VectorTable data{.vectors = {0, columns.size()}};
  for (const std::size_t j : columns) data.columns.push_back(table.columns()[j].name);

  SampleRows rows(table, roles, options);
  NumberReader numbers(rows.reader(), NumberReader::Features, table, columns);
  std::vector<TableCell> cells;
  std::size_t count = 0;
  TotalRow total;

  for (Sample sample; rows.next(sample, cells);) {
    throw_if_cancelled(account.observer());
    sample.row = ++count;
    // Past the budget, rows are only counted, so that the error can give the whole amount.
    if (options.memory.needed({count, columns.size()}) > options.memory.bytes) continue;
    data.samples.push_back(sample);
    total.watch(sample, cells.front().text);
    data.vectors.resize_rows(count);
    const std::span<float> values = data.vectors.row(count - 1);
    for (std::size_t j = 0; j < columns.size(); ++j)
      values[j] = static_cast<float>(numbers.read(cells[columns[j]], columns[j]));
  }
  options.memory.require({count, columns.size(), rows.class_count()});
  numbers.finish();
  if (options.need_labels && target.dimensions == 0) leave_out_row_numbers(data, columns, roles, account);
  const Indices chosen = rows.chosen(/*is_sheet=*/false, account);
  if (chosen.size() < count) {
    data.samples = select(data.samples, chosen);
    data.vectors = select_vectors(data.vectors, chosen);
  }
  if (options.need_labels) total.drop(data, table.path(), account.observer());
  account.unite_names(data.samples, options);
  return data;
}

}  // namespace svmtool
