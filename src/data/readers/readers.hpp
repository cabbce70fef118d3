#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "data/readers/account.hpp"
#include "data/readers/roles.hpp"
#include "data/readers/sample_table.hpp"
#include "io/line_reader.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/vectors.hpp"

// A reader for each form of DATA. Their errors leave out the name of the file: see `naming_file`.
namespace svmtool {

/// The kinds of thing that a path may name. A table is a label sheet, or holds features.
enum class Form { Folder, Image, Table, Libsvm, Npy, Features, Other };

/// Judges by content first, and by extension second. Throws on an archive.
Form detect_form(const std::string& path, const ReadOptions& options);

/// Samples that come with their numbers.
struct VectorTable {
  std::vector<Sample> samples;
  Vectors vectors;
  std::vector<std::string> columns;        ///< The names of the columns, if they have any.
  std::optional<std::size_t> first_index;  ///< For libsvm text: the index of the first column, 0 or 1.
};

/// The features of the model that will be applied to the data, which settle some doubts. Empty without a model.
struct Expected {
  std::size_t dimensions = 0;
  std::span<const std::string> columns{};
  std::optional<std::size_t> first_index{};
};

/// Why `value` cannot be a feature, or nothing if it can.
std::optional<std::string> feature_value_fault(double value);

/// Whether vectors of this shape, with so many non-zero `values`, are better kept sparse.
bool suits_sparse(std::size_t rows, std::size_t dimensions, std::size_t values);

/// Advice that shows how a folder of classes is laid out.
constexpr const char* kExpectedLayout =
    "expected a folder with one sub-folder for each class, and at least two classes:\n"
    "  photos/cats/001.jpg\n"
    "  photos/dogs/001.jpg";

/// The images under `folder`, at any depth, sorted by path. Folders that cannot be opened are listed too, so that
/// reading them reports why.
Dataset list_images(const std::string& folder, Observer& observer);

/// The images of a folder of classes, however it is wrapped and divided. Errors name the folder. If it `may_be_class`,
/// a folder of loose images is one.
Dataset list_class_folders(const std::string& folder, const ReadOptions& options, bool may_be_class, Account& account);

/// A CSV file, a workbook or JSON: the images that it names, or else its features.
std::variant<Dataset, VectorTable> read_table(const std::string& path, const ReadOptions& asked,
                                              const Expected& expected, Account& account);

/// The two halves of `read_table`. `read_label_sheet` gives nothing if no column names images.
std::optional<Dataset> read_label_sheet(SampleTable& table, const Roles& roles, const ReadOptions& options,
                                        Account& account);
VectorTable read_feature_table(const SampleTable& table, Roles roles, const ReadOptions& options,
                               const Expected& target, Account& account);

/// Whether the first lines are libsvm's sparse text, as in "+1 3:0.5 7:-2 # comment".
bool looks_like_libsvm(const TextFile& file);

/// Reads libsvm text. Indices start at 1, or at 0 if that occurs or a comment says so. A `qid:` is the sample's group.
VectorTable read_libsvm(const std::string& path, const ReadOptions& options, const Expected& expected,
                        Observer& observer);

struct MatrixLabels {
  std::vector<Sample> samples;  ///< One for each row.
  Indices chosen;               ///< The rows to be used.
};

/// A .npy matrix with a row for each sample. `labels` may be empty unless they are needed.
VectorTable read_npy_table(const std::string& path, MatrixLabels labels, const ReadOptions& options,
                           const Expected& expected);

/// The labels of such a matrix: a .npy vector, a table with a column of them, or text with one on each line.
MatrixLabels read_labels_file(const std::string& path, const ReadOptions& options, Account& account);

}  // namespace svmtool
