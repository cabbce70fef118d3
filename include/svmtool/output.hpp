#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "svmtool/error.hpp"

// Writing results without losing anything.
namespace svmtool {

/// The file appears whole or not at all: until then, an older one of that name is untouched.
SVMTOOL_API void write_file(const std::string& path, std::string_view bytes);

/// Throws now, before the long work, if `path` cannot be written or is one of `inputs`.
SVMTOOL_API void check_output_path(const std::string& path, std::span<const std::string> inputs);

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

 private:
  std::filesystem::path folder_;
  std::map<std::filesystem::path, std::size_t> copies_;  ///< How often each name has been tried.
};

}  // namespace svmtool
