#pragma once

#include <map>
#include <optional>
#include <string>

#include "data/readers/image_finder.hpp"
#include "data/readers/sample_table.hpp"
#include "svmtool/dataset.hpp"

namespace svmtool {

/// Gives each row of a label sheet its one image. A search by name can go wrong in ways that no later step would
/// notice, so this refuses whatever the sheet itself contradicts.
class RowImages {
 public:
  RowImages(const SampleTable& table, const ImageFinder& finder, const ImageFinder::Rule& rule,
            const ReadOptions& options)
      : table_(table), finder_(finder), rule_(rule), is_root_given_(!options.images.empty()) {}

  /// The file that `cell` names, or else the path that it spells. Errors leave out the place of the cell.
  std::string file_of(const std::string& cell, const std::string& label, std::optional<Part> part);

  /// One of the files that had to be searched for; empty if there is none.
  [[nodiscard]] std::string example() const { return cells_.empty() ? "" : cells_.begin()->first; }

 private:
  [[nodiscard]] std::optional<Part> part_of_file(const std::string& file) const;
  void require_consistent(const std::string& cell, const std::string& file, std::optional<Part> part);

  const SampleTable& table_;
  const ImageFinder& finder_;
  ImageFinder::Rule rule_;
  bool is_root_given_;
  std::map<std::string, std::string> cells_;    ///< For each file that was searched for, the cell that named it.
  std::map<std::string, std::string> folders_;  ///< For each folder of those files, the folder that the cell spelt.
};

}  // namespace svmtool
