#include "svmtool/report/inspection/gram_file.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "svmtool/base/hash.hpp"
#include "svmtool/base/parallel.hpp"
#include "svmtool/base/text.hpp"
#include "svmtool/dataset/export.hpp"
#include "svmtool/dataset/labels.hpp"
#include "svmtool/io/input_file.hpp"
#include "svmtool/io/npy.hpp"
#include "svmtool/io/output_file.hpp"
#include "svmtool/kernel/gram.hpp"

namespace svmtool {
namespace {

bool names_npy(const std::string& path) { return extension_of(path) == ".npy"; }

/// A libsvm label for each sample of `data`: the number that its class has in `training`.
std::vector<std::string> label_numbers(const Dataset& training, const Dataset& data, Observer& observer) {
  const std::vector<std::string> classes = number_classes(training.samples).classes;
  const std::vector<std::string> numbers = libsvm_labels(classes, observer);
  double unused = 0;
  for (const std::string& number : numbers) unused = std::max(unused, parse_number(number).value_or(0) + 1);

  std::vector<std::string> labels;
  std::set<std::string> unknown;
  for (const Sample& sample : data.samples) {
    const std::optional<ClassId> id = find_class(classes, sample.label);
    if (!id) unknown.insert(sample.label);
    labels.push_back(id ? numbers[*id] : fmt::format("{}", unused));
  }
  if (!unknown.empty()) {
    observer.warning(fmt::format("classes that the training data does not have are written as {}: {}", unused,
                                 list_some(std::vector(unknown.begin(), unknown.end()))));
  }
  return labels;
}

/// `band` holds the rows of the matrix from `top` on.
void write_libsvm_band(const Matrix<float>& band, std::size_t top, std::span<const std::string> labels,
                       OutputFile& file) {
  std::vector<std::string> lines(band.rows());
  parallel_for(band.rows(), [&](std::size_t i) {
    fmt::memory_buffer line;
    fmt::format_to(fmt::appender(line), "{} 0:{}", labels[top + i], top + i + 1);
    for (std::size_t j = 0; j < band.cols(); ++j) {
      fmt::format_to(fmt::appender(line), FMT_COMPILE(" {}:{}"), j + 1, band(i, j));
    }
    line.push_back('\n');
    lines[i] = fmt::to_string(line);
  });
  for (const std::string& line : lines) file.write(line);
}

}  // namespace

std::vector<std::string> gram_file_paths(const std::string& path) {
  if (names_npy(path)) return {path, labels_path_for(path)};
  return {path};
}

void write_gram_file(const std::string& path, const FixedKernel& fixed, const Dataset& training, const Dataset& data,
                     MatrixView<const float> rows, Observer& observer) {
  constexpr std::size_t kBandValues = std::size_t{1} << 20U;
  const std::size_t columns = fixed.features.rows();
  const std::size_t height = std::max(2 * PackedRows::kPanel, kBandValues / columns);
  const bool npy = names_npy(path);
  const std::vector<std::string> labels = npy ? std::vector<std::string>() : label_numbers(training, data, observer);

  OutputFile file(path);
  if (npy) file.write(npy_header(rows.rows, columns));
  Progress progress(observer, "writing the matrix", rows.rows);
  for (std::size_t top = 0; top < rows.rows; top += height) {
    const Matrix<float> band =
        gram_matrix(fixed.kernel, rows.row_range(top, std::min(height, rows.rows - top)), fixed.features);
    if (npy) {
      file.write(bytes_of(band.values()));
    } else {
      write_libsvm_band(band, top, labels, file);
    }
    progress.advance(band.rows());
  }
  if (npy) export_features(data.samples, rows.col_range(0, 0), ExportFormat::Csv, labels_path_for(path), observer);
  file.commit();
}

}  // namespace svmtool
