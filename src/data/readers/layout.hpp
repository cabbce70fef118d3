#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "svmtool/dataset.hpp"

namespace svmtool {

/// A folder, as a run of a sorted list of paths.
struct Tree {
  std::string prefix;  ///< Empty, or its path and a slash.
  std::span<const std::string> files;

  /// The sub-folders that hold any of the files.
  [[nodiscard]] std::map<std::string, Tree> folders() const;
  /// The files that are in none of them.
  [[nodiscard]] std::vector<std::string> loose() const;
};

/// A folder whose sub-folders are classes.
struct ClassLevel {
  Tree tree;
  std::map<std::string, Tree> classes;  ///< Empty if its pictures lie loose.
};

/// Where the classes are in a tree of pictures.
struct Layout {
  std::vector<ClassLevel> levels;   ///< One, or one for each part if all are read.
  std::vector<std::string> unread;  ///< The folders beside the parts that are read.
  std::set<std::string> copies;     ///< Folders that repeat the set inside itself.
  std::optional<Part> part;         ///< Set if there are parts.
};

/// Looks through wrappers, past nested copies, and into the wanted part. The paths of `tree` start at `root`.
Layout find_layout(const std::filesystem::path& root, const Tree& tree, const ReadOptions& options);

}  // namespace svmtool
