#include "svmtool/dataset/export.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <iterator>

#include "svmtool/base/hash.hpp"
#include "svmtool/dataset/labels.hpp"
#include "svmtool/io/csv_writer.hpp"
#include "svmtool/io/input_file.hpp"
#include "svmtool/io/npy.hpp"
#include "svmtool/io/output_file.hpp"

namespace svmtool {
namespace {

void write_table(std::span<const Sample> samples, MatrixView<const float> features, char separator,
                 const std::string& path) {
  const bool grouped = std::ranges::any_of(samples, [](const Sample& sample) { return !sample.group.empty(); });
  std::vector<std::string> header{"path", "label"};
  if (grouped) header.emplace_back("group");
  for (std::size_t j = 0; j < features.cols; ++j) header.push_back(fmt::format("f{}", j));
  OutputFile file(path);
  file.write(csv_line(header, separator));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    std::string line = csv_cell(samples[i].path) + separator + csv_cell(samples[i].label);
    if (grouped) line += separator + csv_cell(samples[i].group);
    for (const float value : features.row(i))
      fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}{}"), separator, value);
    file.write(line += '\n');
  }
  file.commit();
}

void write_libsvm(std::span<const Sample> samples, MatrixView<const float> features, const std::string& path,
                  Observer& observer) {
  const Labels labels = number_classes(samples);
  const std::vector<std::string> numbers = libsvm_labels(labels.classes, observer);
  OutputFile file(path);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    std::string line = numbers[labels.ids[i]];
    for (std::size_t j = 0; j < features.cols; ++j) {
      const bool shows_width = i == 0 && j + 1 == features.cols;
      if (features(i, j) == 0 && !shows_width) continue;
      fmt::format_to(std::back_inserter(line), FMT_COMPILE(" {}:{}"), j + 1, features(i, j));
    }
    file.write(line += '\n');
  }
  file.commit();
}

void write_npy(std::span<const Sample> samples, MatrixView<const float> features, const std::string& path) {
  OutputFile file(path);
  file.write(npy_header(features.rows, features.cols));
  for (std::size_t i = 0; i < features.rows; ++i) file.write(bytes_of(features.row(i)));
  write_table(samples, features.col_range(0, 0), ',', labels_path_for(path));
  file.commit();
}

}  // namespace

std::optional<ExportFormat> export_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".features") return std::nullopt;
  if (extension == ".csv") return ExportFormat::Csv;
  if (extension == ".tsv") return ExportFormat::Tsv;
  if (extension == ".libsvm" || extension == ".svm" || extension == ".txt") return ExportFormat::Libsvm;
  if (extension == ".npy") return ExportFormat::Npy;
  throw UsageError(fmt::format("the name {} does not say which format to write", printable(path)),
                   "end it with .features (svmtool's own), .csv, .tsv, .libsvm or .npy");
}

std::string labels_path_for(const std::string& npy_path) {
  return std::filesystem::path(npy_path).replace_extension(".labels.csv").string();
}

void export_features(std::span<const Sample> samples, MatrixView<const float> features, ExportFormat format,
                     const std::string& path, Observer& observer) {
  if (format == ExportFormat::Libsvm) return write_libsvm(samples, features, path, observer);
  if (format == ExportFormat::Npy) return write_npy(samples, features, path);
  write_table(samples, features, format == ExportFormat::Tsv ? '\t' : ',', path);
}

std::vector<std::string> libsvm_labels(std::span<const std::string> classes, Observer& observer) {
  std::vector<std::string> numbers(classes.begin(), classes.end());
  const auto is_whole_number = [](const std::string& name) {
    const double value = parse_number(name).value_or(0.5);
    return std::abs(value) < 1e9 && value == std::floor(value) && numeric_class_name(name) == name;
  };
  if (std::ranges::all_of(classes, is_whole_number)) return numbers;
  std::vector<std::string> key;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    numbers[i] = std::to_string(i + 1);
    key.push_back(numbers[i] + " = " + printable(classes[i]));
  }
  observer.warning("libsvm's labels are numbers, so the classes are written as " + join(key, ", "));
  return numbers;
}

}  // namespace svmtool
