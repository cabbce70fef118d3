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

/// A folder, as a stretch of a sorted list of paths.
struct Tree {
  std::string prefix;  ///< The folder's path and a slash; empty for the root.
  std::span<const std::string> files;

  /// The sub-folders that hold any of the files.
  [[nodiscard]] std::map<std::string, Tree> folders() const;
  /// The files that are in no sub-folder.
  [[nodiscard]] std::vector<std::string> loose() const;
};

/// A folder whose sub-folders are classes.
struct ClassLevel {
  Tree tree;
  std::map<std::string, Tree> classes;  ///< Empty if the images lie directly in the folder.
};

/// Where the classes are in a tree of images.
struct Layout {
  std::vector<ClassLevel> levels;   ///< One, or one for each part if all are read.
  std::vector<std::string> unread;  ///< The folders beside the parts that are read.
  std::set<std::string> copies;     ///< Folders that repeat the set inside itself.
  std::optional<Part> part;         ///< Set if there are parts.
};

/// Finds the class folders: inside any wrapping folder, beside any nested copy, and in the wanted part. The paths of
/// `tree` are relative to `root`.
Layout find_layout(const std::filesystem::path& root, const Tree& tree, const ReadOptions& options);

}  // namespace svmtool
