#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

namespace svmtool {

/// Gives each file one name, however the way to its folder is spelt.
class RealNames {
 public:
  std::string operator()(const std::filesystem::path& path);

 private:
  std::map<std::filesystem::path, std::filesystem::path> folders_;
};

/// Those of `paths` that have a whole line in `file`, in any format of a PredictionWriter. Other lines, such as headers
/// and warnings, are passed over.
std::set<std::string> paths_with_rows(const std::string& file, std::span<const std::string> paths);

}  // namespace svmtool
