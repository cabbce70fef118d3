#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "svmtool/error.hpp"

// Writing results without losing anything.
namespace svmtool {

/// Table is text for a terminal. Html is one page of under 10 MB that needs no other file, no network and no scripts;
/// the images that it shows are read again. docs/commands.md gives the keys of Json.
enum class Format { Table, Json, Csv, Markdown, Latex, Html, Svg };

/// Breaks `text` at spaces into lines of at most `width` characters, and puts `indent` spaces before all but the first.
SVMTOOL_API std::string wrap(std::string_view text, std::size_t width, std::size_t indent = 0);

/// What an output is. It replaces an earlier output of its own kind, or an empty file. Any other file of its name is
/// the user's, and writing throws an Error. Writing also throws if the earlier output was edited in place.
enum class OutputKind {
  Model,
  Features,       ///< Our own .features.
  FeatureTable,   ///< Features as CSV or TSV.
  LibsvmText,     ///< Features in libsvm's format.
  KernelMatrix,   ///< A kernel matrix for svm-train -t 4.
  Matrix,         ///< A .npy file.
  MatrixLabels,   ///< The .labels.csv beside a .npy file.
  ImageList,      ///< The images of a data set, with their sizes and times.
  Report,         ///< A report in any format.
  Figure,         ///< An SVG file.
  FigureNumbers,  ///< The CSV file beside a figure.
  Map,            ///< A GeoTIFF of classes, a label image, an overlay or a heat map.
  MapStyle,       ///< The .qml beside a GeoTIFF.
  MapCategories,  ///< The .aux.xml beside a GeoTIFF.
  ObjectTable,    ///< The objects on maps, as CSV.
  Onnx,           ///< An exported model.
};

/// The setting that messages call `force`. While one of these lives, outputs replace any file that is not an input, on
/// every thread of the process.
class SVMTOOL_API ForcedOutputs {
 public:
  ForcedOutputs();
  ~ForcedOutputs();
  ForcedOutputs(const ForcedOutputs&) = delete;
  ForcedOutputs& operator=(const ForcedOutputs&) = delete;
};

/// The file appears whole or not at all: until then, an older one of that name is untouched. Without a `kind`, it
/// replaces any file.
SVMTOOL_API void write_file(const std::string& path, std::string_view bytes, std::optional<OutputKind> kind = {});

struct Output {
  std::string path;
  std::string bytes;
  OutputKind kind;
};

/// Writes files that belong together, in one folder. If any cannot be written, all the older ones stay.
SVMTOOL_API void write_files(std::span<const Output> outputs);

/// Throws now, before the long work, if `path` cannot be written, is one of `inputs`, or is a file that an output of
/// `kind` may not replace.
SVMTOOL_API void check_output_path(const std::string& path, std::span<const std::string> inputs,
                                   std::optional<OutputKind> kind = {});

/// Whether the name ends as files of some well-known format do, such as .csv, .png or .onnx.
SVMTOOL_API bool names_a_format(const std::string& path);

/// Creates `path` and its parents if need be, and throws unless files can be written there.
SVMTOOL_API void prepare_output_folder(const std::string& path);

/// Copies files into one sub-folder for each label. It never overwrites a file, and never writes outside its folder.
class SVMTOOL_API SortedCopies {
 public:
  /// Creates `folder`, and throws if it cannot be written to.
  explicit SortedCopies(const std::string& folder);

  /// Without a label, the file goes to "_unsure". A second "a.jpg" becomes "a-2.jpg". A copy that an earlier run
  /// left in the same place is not made again.
  void copy(const std::string& file, const std::optional<std::string>& label);

  /// Whether reading the folder `input` would read this one too.
  [[nodiscard]] bool lies_in(const std::string& input) const;

  /// Those of `files` that sorting by `labels` has put here. `files` are what the folder `input` holds. If this folder
  /// is all that is being sorted, its sub-folders may hold the user's own images too. Then a file counts as a copy
  /// only if its original is among `files`.
  [[nodiscard]] std::set<std::string> copies_among(std::span<const std::string> files, const std::string& input,
                                                   bool is_only_input, std::span<const std::string> labels) const;

 private:
  std::filesystem::path folder_;
  std::map<std::filesystem::path, std::size_t> copies_;  ///< How often each name has been tried.
};

}  // namespace svmtool
