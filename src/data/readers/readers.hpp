#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/decode.hpp"
#include "io/line_reader.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/observer.hpp"

// A reader for each form of DATA. Their errors leave out the name of the file: see `naming_file`.
namespace svmtool {

/// The kinds of thing that a path may name.
enum class Form { Folder, Image, Manifest, Table, Libsvm, Npy, Features, Other };

/// Judges by content first, and by extension second.
Form detect_form(const std::string& path, const std::string& encoding);

/// Samples that come with their numbers.
struct VectorTable {
  std::vector<Sample> samples;
  Matrix<float> vectors;
  std::vector<std::string> columns;        ///< Their names, if they have any.
  std::optional<std::size_t> first_index;  ///< For libsvm text: the index of the first column, 0 or 1.
};

/// Why `value` cannot be a feature, or nothing if it can.
std::optional<std::string> feature_value_fault(double value);

/// Advice that shows how a folder of classes is laid out.
constexpr const char* kExpectedLayout =
    "expected a folder with one sub-folder for each class, and at least two classes:\n"
    "  photos/cats/001.jpg\n"
    "  photos/dogs/001.jpg";

/// The images under `folder`, at any depth, sorted by path. Hidden names and clutter are passed over. A file is an
/// image if its extension or its first bytes say so; entries that cannot be examined are listed too, so that reading
/// them reports why.
Dataset list_images(const std::string& folder, Observer& observer);

/// The images of a folder with one sub-folder for each class. Errors name the folder.
Dataset list_class_folders(const std::string& folder, Observer& observer);

/// A table of `path`, `label` and perhaps `group`. Its paths are relative to its own folder.
Dataset read_manifest(const std::string& path, const ReadOptions& options, Observer& observer);

/// A CSV table in which every column but `label`, `path` and `group` is a feature.
VectorTable read_feature_table(const std::string& path, const ReadOptions& options, Observer& observer);

/// Whether the first lines are libsvm's sparse text, as in "+1 3:0.5 7:-2 # comment".
bool looks_like_libsvm(const TextFile& file);

/// Indices start at 1, or at 0 if that occurs. A `qid:` is the sample's group.
VectorTable read_libsvm(const std::string& path, const ReadOptions& options, Observer& observer);

/// A .npy matrix with a row for each sample. `labelled` gives their labels, and may be empty unless they are needed.
VectorTable read_npy_table(const std::string& path, std::vector<Sample> labelled, const ReadOptions& options);

/// The labels of such a matrix: a .npy vector, a table with a `label` column, or text with one on each line.
std::vector<Sample> read_labels_file(const std::string& path, const std::string& encoding, Observer& observer);

}  // namespace svmtool
