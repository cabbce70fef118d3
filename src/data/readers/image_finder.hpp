#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "data/readers/sample_table.hpp"
#include "io/line_reader.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// Finds the files that the cells of a label sheet name.
///
/// A cell is first taken as a path from the root. If half of a column's paths are found so, the rest are missing.
/// Otherwise the images below the root are searched by the end of their path, with or without extension. Every cell
/// then loses the same number of leading folders, the fewest with which any is found: so where "cats/1.jpg" is found,
/// "dogs/1.jpg" never becomes it.
class ImageFinder {
 public:
  ImageFinder(std::filesystem::path root, Observer& observer) : root_(std::move(root)), observer_(observer) {}

  [[nodiscard]] const std::string& root() const { return root_.native(); }

  /// How one column is looked up.
  struct Rule {
    std::size_t found = 0;               ///< How many of its different cells name an image.
    std::optional<std::size_t> dropped;  ///< Leading folders; unset if the cells are paths as written.
  };

  /// `lines` has read the sheet, and so knows its encoding.
  Rule rule_for(const Column& column, const LineReader& lines);

  /// The files that `cell` may mean. If it spells some of their names exactly, only those are returned.
  [[nodiscard]] std::vector<std::string> find(const std::string& cell, const Rule& rule, const LineReader& lines) const;

  /// The path that `cell` spells, whether or not there is such a file.
  [[nodiscard]] std::string as_written(const std::string& cell, const LineReader& lines) const;

 private:
  using Entry = std::pair<std::uint64_t, std::uint32_t>;  ///< The hash of a path's tail, and the image's position.

  void index_images();
  [[nodiscard]] std::span<const Entry> look_up(const std::string& cell, std::size_t dropped) const;

  std::filesystem::path root_;
  Observer& observer_;
  bool is_indexed_ = false;
  std::vector<std::string> images_;
  std::vector<Entry> index_;
};

}  // namespace svmtool
