#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "data/readers/sample_table.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// From an image's name to its label.
using LabelsByName = std::map<std::string, std::string>;
using ImageNames = std::unordered_set<std::string>;
/// From the old name of an image to its new one.
using Moves = std::map<std::string, std::string>;

/// The label of `name`, or "" if it has none.
const std::string& label_in(const LabelsByName& labels, const std::string& name);

/// Turns the names of images into the paths that a sheet holds, which start at its own folder.
class SheetPaths {
 public:
  explicit SheetPaths(const LabellingOptions& options);

  [[nodiscard]] std::string path_of(const std::string& name) const {
    return (relative_folder_ / name).lexically_normal().string();
  }
  /// The inverse of `path_of`. The name of a file outside the folder starts with "../".
  [[nodiscard]] std::string name_of(const std::string& path) const {
    return (sheet_folder / path).lexically_normal().lexically_relative(image_folder).string();
  }

  std::filesystem::path sheet_folder;  ///< Symbolic links are resolved, here and in `image_folder`.
  std::filesystem::path image_folder;

 private:
  std::filesystem::path relative_folder_;
};

/// A label sheet as it was read, so that it can be written again with other labels and all else in place: its title,
/// its separator, its other columns, and the rows of images that are not there.
class SheetFile {
 public:
  /// A missing or blank file is a sheet without rows. Unless `may_search`, its cells must be paths. Errors leave out
  /// the name of the file.
  SheetFile(const LabellingOptions& options, const ImageNames& images, bool may_search, Observer& observer);

  /// Of several rows for one image, the last counts. Files outside the folder have none.
  [[nodiscard]] const LabelsByName& labels() const { return labels_; }

  /// The labels of rows whose file would lie outside the folder and is not there, as when the folder was renamed. Their
  /// names start with "../".
  [[nodiscard]] LabelsByName stray_labels() const;

  /// Gives the rows of each old name in `moves` the path of the new one.
  void follow(const Moves& moves);

  /// Warns of the labels whose image is not among `images`.
  void warn_of_absent(const ImageNames& images, Observer& observer) const;

  [[nodiscard]] std::string text_with(const LabelsByName& labels) const;

 private:
  struct Row {
    std::vector<std::string> cells;  ///< As they are to be written.
    std::string name;                ///< The image's name. Empty if the path leads outside the folder.
    std::string stray{};             ///< Stands for `name` if the path leads outside the folder, to no file.
    std::string label{};             ///< Empty if the row has no label, or only a model's guess.
    std::string place{};             ///< Its path and line, for messages.
  };

  void read_heading(const SampleTable& table);
  void read_rows(const SampleTable& table, const std::map<std::string, std::string>& names, const ImageNames& images,
                 Observer& observer);
  void relabel(Row& row, const std::string& label) const;

  std::string path_;
  SheetPaths paths_;
  std::string title_;  ///< All that comes before the header.
  std::string separator_ = ",";
  std::string line_end_ = "\n";
  std::vector<std::string> header_{"path", "label"};
  std::size_t path_column_ = 0;
  std::size_t label_column_ = 1;
  std::optional<std::size_t> source_column_;
  std::vector<Row> rows_;
  LabelsByName labels_;
};

}  // namespace svmtool
