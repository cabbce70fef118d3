#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "svmtool/observer.hpp"

namespace svmtool {

/// What a folder holds at any depth, relative to it. Hidden names and clutter are passed over.
struct Listing {
  std::vector<std::string> images;  ///< Sorted.
  std::vector<std::string> folders;
  std::vector<std::string> unreadable_folders;
  std::vector<std::string> data_files;  ///< Tables and archives, to which an error may point.
  std::size_t videos = 0;
};

enum class Recognition {
  ByName,     ///< An image is a file with an image's extension. No file is opened, and no warning given.
  ByContent,  ///< Its first bytes count too. An unreadable file is listed, so that reading it reports why.
};

Listing walk(const std::string& folder, Recognition recognition, Observer& observer);

/// The last part of a folder's absolute path, so that "." and "photos/" have a name too.
std::string own_name_of(const std::filesystem::path& folder);

}  // namespace svmtool
