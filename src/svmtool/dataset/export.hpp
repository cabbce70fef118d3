#pragma once

#include <string>
#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"

// Feature vectors in the formats of other tools.
namespace svmtool {

enum class ExportFormat { Csv, Tsv, Libsvm, Npy };

/// The format that the name `path` asks for; nothing for our own .features. Throws a UsageError on any other name.
std::optional<ExportFormat> export_format(const std::string& path);

/// Where the labels of an exported .npy matrix go: x.npy has x.labels.csv.
std::string labels_path_for(const std::string& npy_path);

/// Writes a row of `features` for each of `samples`.
void export_features(std::span<const Sample> samples, MatrixView<const float> features, ExportFormat format,
                     const std::string& path, Observer& observer);

/// libsvm's labels are numbers. These are the names of `classes` if all are numbers, and else 1, 2, 3... with a
/// warning that gives the key.
std::vector<std::string> libsvm_labels(std::span<const std::string> classes, Observer& observer);

}  // namespace svmtool
