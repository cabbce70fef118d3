#include "svmtool/dataset/npy_table.hpp"

#include <fmt/format.h>

#include "svmtool/dataset/sample_table.hpp"
#include "svmtool/io/npy.hpp"

namespace svmtool {
namespace {

std::vector<std::string> labels_from_array(const InputFile& file) {
  const NpyReader array(file);
  if (array.cols() != 1) {
    throw Error(fmt::format("the labels have {} columns, not one", array.cols()),
                "for one-hot labels, save labels.argmax(axis=1)");
  }
  return array.read_texts();
}

std::vector<std::string> labels_from_lines(const InputFile& file) {
  LineReader lines(file);
  std::vector<std::string> labels;
  for (std::string line; lines.next(line);) {
    std::string_view label = trim(line);
    if (label.size() > 2 && label.starts_with('"') && label.ends_with('"')) label = label.substr(1, label.size() - 2);
    // numpy.savetxt writes 1 as 1.000000000000000000e+00, but "007" is a name.
    labels.push_back(label.find('.') == std::string_view::npos ? std::string(label) : numeric_class_name(label));
  }
  while (!labels.empty() && labels.back().empty()) labels.pop_back();
  return labels;
}

bool has_label_column(const InputFile& file) {
  try {
    const SampleTable table(file, /*need_labels=*/true);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Dataset read_npy_table(const InputFile& file, std::vector<Sample> labelled, const TableOptions& options) {
  const NpyReader array(file);
  if (labelled.empty() && options.need_labels) {
    throw UsageError("a .npy matrix has no labels of its own", "add --labels FILE, with a label on each line");
  }
  if (!labelled.empty() && labelled.size() != array.rows()) {
    throw Error(fmt::format("the matrix has {}, but --labels has {}", count_of(array.rows(), "row"),
                            count_of(labelled.size(), "label")),
                "give one label for each row; a header line must be named \"label\"");
  }
  options.memory.require(array.rows(), array.cols());
  Dataset data{table_space(array.cols()), std::move(labelled), {array.rows(), array.cols()}};
  data.samples.resize(array.rows());
  array.read_numbers([&](std::size_t row, std::size_t column, double value) {
    if (const auto fault = feature_value_fault(value)) {
      throw Error(fmt::format("row {}, column {}: {}", row + 1, column + 1, *fault), "correct it, or remove the row");
    }
    data.features(row, column) = static_cast<float>(value);
  });
  identify_table_rows(data);
  return data;
}

std::vector<Sample> read_labels_file(const InputFile& file) {
  std::vector<Sample> samples;
  const bool is_array = NpyReader::recognises(file);
  if (!is_array && has_label_column(file)) {
    SampleTable table(file, /*need_labels=*/true);
    std::vector<std::string> cells;
    for (Sample sample; table.next(sample, cells);) samples.push_back(sample);
  } else {
    ClassLimit limit;
    for (const std::string& label : is_array ? labels_from_array(file) : labels_from_lines(file)) {
      if (label.empty())
        throw Error(fmt::format("{} {}: the label is missing", is_array ? "row" : "line", samples.size() + 1));
      limit.add(label);
      samples.push_back({.label = label});
    }
  }
  if (samples.empty()) throw Error("the file has no labels");
  return samples;
}

}  // namespace svmtool
