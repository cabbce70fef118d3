#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <span>
#include <string>

namespace svmtool {

/// Which state of a file was answered.
struct AnsweredFile {
  std::string version;        ///< See `version_of`.
  std::uint64_t content = 0;  ///< See `Sample`.
};

/// What a watch has answered, across restarts. The rows of its output name only paths, and a camera may use a name
/// again. So a hidden file beside the output, .NAME.svmtool-watch, says which state of each file its row is for. Where
/// that file cannot be written, the watch does without.
class Journal {
 public:
  /// Returns those of `paths` that have a row in the file `rows`, and starts the hidden file anew with only these.
  std::map<std::string, AnsweredFile> resume(const std::string& rows, std::span<const std::string> paths);
  /// Does nothing before `resume`.
  void add(const std::string& path, const AnsweredFile& file) { file_ << line_for(path, file) << std::flush; }

 private:
  /// Gives each file one name, however the path of its folder is spelt.
  std::string real_name(const std::filesystem::path& path);
  /// Those of `paths` that have a whole line in `rows`, in any format of a PredictionWriter. Other lines, such as
  /// headers and warnings, are passed over.
  std::set<std::string> paths_with_rows(const std::string& rows, std::span<const std::string> paths);
  std::string line_for(const std::string& path, const AnsweredFile& file);

  std::map<std::filesystem::path, std::filesystem::path> real_folders_;
  std::ofstream file_;
};

}  // namespace svmtool
