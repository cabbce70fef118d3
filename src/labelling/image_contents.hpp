#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "labelling/sheet_file.hpp"

namespace svmtool {

/// Which bytes an image's file holds. Renaming or moving the file keeps them.
struct FileContent {
  std::uint64_t size = 0;
  std::uint64_t hash = 0;
  std::string version{};  ///< The `version_of` the file that was hashed. It is read again only if that changes.

  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> key() const { return {size, hash}; }
};

/// Finds the images of a folder by their content, and reads as few of them as it can.
class ImageContents {
 public:
  /// Keeps a reference to `images`. Call `listed_anew` when that set changes.
  ImageContents(std::filesystem::path folder, const ImageNames& images) : folder_(std::move(folder)), images_(images) {}

  void listed_anew();
  /// True once for each listing. Later, a file that was renamed may be missing from the listing under its new name.
  bool take_fresh_listing() { return std::exchange(is_fresh_, false); }

  [[nodiscard]] bool is_listed(const std::string& name) const { return images_.contains(name); }
  [[nodiscard]] bool exists(const std::string& name) const;

  /// What the file `name` holds now, or nothing if it cannot be read. `known` saves hashing a file that is unchanged.
  std::optional<FileContent> of(const std::string& name, const std::optional<FileContent>& known = {});

  /// The images that hold `content` now, in the order of their names. Only files of its size are read.
  std::vector<std::string> holding(const FileContent& content);

 private:
  std::filesystem::path folder_;
  const ImageNames& images_;
  bool is_fresh_ = true;
  std::unordered_map<std::string, FileContent> hashed_;
  /// The images that are not yet in `by_content_`, by size. They are listed on first need.
  std::optional<std::map<std::uint64_t, std::vector<std::string>>> by_size_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<std::string>> by_content_;
};

}  // namespace svmtool
