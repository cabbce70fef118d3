#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace svmtool {

/// Copies files into one sub-folder for each label. It never overwrites a file, and never writes outside its folder.
class SortedCopies {
 public:
  /// Creates `folder`, and throws if it cannot be written to.
  explicit SortedCopies(const std::string& folder);

  /// Without a label, the file goes to "_unsure". A second "a.jpg" becomes "a-2.jpg". A copy that an earlier run
  /// left in the same place is not made again.
  void copy(const std::string& file, const std::optional<std::string>& label);

 private:
  std::filesystem::path folder_;
  std::map<std::filesystem::path, std::size_t> copies_;  ///< How often each name has been tried.
};

}  // namespace svmtool
