#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/labels.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/readers.hpp"
#include "data/readers/sample_rows.hpp"
#include "io/cell.hpp"
#include "io/line_reader.hpp"
#include "io/npy.hpp"
#include "io/workbook.hpp"
#include "platform/files.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

/// A matrix of 0 and 1, as scikit-learn keeps several labels. Those are named by their columns, from 0.
std::vector<std::string> labels_from_flags(const NpyReader& array) {
  std::vector<std::string> labels(array.rows(), ";");
  array.read_numbers([&](std::size_t row, std::size_t column, double value) {
    if (value != 0 && value != 1)
      throw Error(fmt::format("row {}, column {}: {} is neither 0 nor 1", row + 1, column + 1, value));
    if (value == 1) labels[row] += fmt::format("{};", column);
  });
  return labels;
}

std::vector<std::string> labels_from_array(const InputFile& file, bool are_sets) {
  const NpyReader array(file);
  if (are_sets && array.cols() > 1 && array.rows() > 1) return labels_from_flags(array);
  if (array.cols() != 1 && array.rows() != 1) {
    throw Error(fmt::format("the labels have {} columns, not one", array.cols()),
                "for one-hot labels, save labels.argmax(axis=1); for several labels, use `task` multi-label");
  }
  return array.read_texts();
}

std::vector<std::string> labels_from_lines(const TextFile& file, bool are_sets) {
  LineReader lines(file);
  std::vector<std::string> labels;
  for (std::string line; lines.next(line);) {
    std::string_view label = trim(line);
    if (are_sets && label.empty()) label = ";";
    if (means_missing(label)) label = {};
    if (label.size() > 2 && label.starts_with('"') && label.ends_with('"')) label = label.substr(1, label.size() - 2);
    // numpy.savetxt writes 1 as 1.000000000000000000e+00, but "007" is a name.
    labels.push_back(label.find('.') == std::string_view::npos ? std::string(label) : numeric_class_name(label));
  }
  while (!labels.empty() && labels.back().empty()) labels.pop_back();
  return labels;
}

bool is_table(const std::string& path, const ReadOptions& options) {
  try {
    const SampleTable table(path, options);
    const auto is_label = [](const Column& column) {
      return lower_case(column.name) == "label" ||
             (suggests_labels(column.name) && std::ranges::count(column.values, column.name) == 0);
    };
    const auto is_flags = [](const Column& column) {
      return column.all([](const std::string& cell) { return truth_of(cell).has_value(); });
    };
    if (options.targets == TargetKind::Set && table.has_header() && table.columns().size() > 1 &&
        std::ranges::all_of(table.columns(), is_flags))
      return true;
    // Two columns of bare numbers may as well be one with decimal commas.
    if (options.targets == TargetKind::Number && table.starts_with_numbers() && table.columns().size() == 2)
      return false;
    return std::ranges::any_of(table.columns(), is_label) || (table.is_recognised() && table.columns().size() > 1);
  } catch (const Error&) {
    return false;
  }
}

MatrixLabels labels_from_table(const std::string& path, const ReadOptions& options, Account& account) {
  SampleTable table(path, options);
  table.survey_all();
  Roles roles = named_roles(table, options, Observer::none());
  find_labels(table, roles, /*is_sheet=*/true, options.targets);
  find_provenance(table, roles, options, account);
  SampleRows rows(table, roles, options);
  MatrixLabels labels;
  std::vector<TableCell> cells;
  for (Sample sample; rows.next(sample, cells);) labels.samples.push_back(sample);
  labels.chosen = rows.chosen(/*is_sheet=*/false, account);
  account.unite_names(labels.samples, options);
  return labels;
}

}  // namespace

VectorTable read_npy_table(const std::string& path, MatrixLabels labels, const ReadOptions& options,
                           const Expected& expected) {
  std::vector<Sample>& labelled = labels.samples;
  const InputFile file(path);
  NpyReader array(file);
  if (expected.dimensions > 1 && array.rows() == expected.dimensions) array.lay_vector_flat();
  if (labelled.empty() && options.need_labels) {
    throw UsageError("a .npy matrix has no labels of its own", "", {Diagnosis::NoLabels});
  }
  if (!labelled.empty() && labelled.size() != array.rows()) {
    throw Error(fmt::format("the matrix has {}, but `labels_file` has {}", count_of(array.rows(), "row"),
                            count_of(labelled.size(), "label")),
                "give one label for each row; a header line must be named \"label\"");
  }
  options.memory.require({array.rows(), array.cols(), count_classes(labelled)});
  VectorTable data{std::move(labelled), {array.rows(), array.cols()}};
  data.samples.resize(array.rows());
  array.read_numbers([&](std::size_t row, std::size_t column, double value) {
    if (const auto fault = feature_value_fault(value)) {
      throw Error(fmt::format("row {}, column {}: {}", row + 1, column + 1, *fault), "correct it, or remove the row");
    }
    data.vectors(row, column) = static_cast<float>(value);
  });
  for (std::size_t i = 0; i < data.samples.size(); ++i) data.samples[i].row = i + 1;
  if (labels.chosen.empty() || labels.chosen.size() == array.rows()) return data;
  return {select(data.samples, labels.chosen), select_vectors(data.vectors, labels.chosen)};
}

MatrixLabels read_labels_file(const std::string& path, const ReadOptions& options, Account& account) {
  const InputFile file(path);
  const bool is_array = NpyReader::recognises(file);
  if (!is_array && (!options.label_column.empty() || is_workbook(file) || is_table(path, options)))
    return labels_from_table(path, options, account);
  choose_part({}, options);
  std::vector<Sample> samples;
  ClassLimit limit;
  const bool are_sets = options.targets == TargetKind::Set;
  for (const std::string& label :
       is_array ? labels_from_array(file, are_sets) : labels_from_lines({file, options.encoding}, are_sets)) {
    if (label.empty())
      throw Error(fmt::format("{} {}: the label is missing", is_array ? "row" : "line", samples.size() + 1));
    if (options.targets.value_or(TargetKind::Class) == TargetKind::Class) limit.add(label);
    samples.push_back({.target = label});
  }
  if (samples.empty()) throw Error("the file has no labels");
  account.unite_names(samples, options);
  return {samples, all_indices(samples.size())};
}

}  // namespace svmtool
