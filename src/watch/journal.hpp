#pragma once

#include <cstdint>
#include <fstream>
#include <map>
#include <string>

namespace svmtool {

/// Which state of a file was answered.
struct AnsweredFile {
  std::string version;        ///< See `version_of`.
  std::uint64_t content = 0;  ///< See `Sample`.
};

/// A row names only a path, and a camera may use a name again. So a hidden file beside the rows, .NAME.svmtool-watch,
/// says which state of each file its row is for. Where that cannot be written, the watch does without.
class Journal {
 public:
  /// Reads the journal that belongs to the file `rows`. Nothing is kept if that name is empty.
  explicit Journal(const std::string& rows);

  /// Null if the journal has no entry for the file. A `name` is any text that stands for it.
  [[nodiscard]] const AnsweredFile* find(const std::string& name) const;
  /// Starts the journal anew, with only these entries.
  void restart(const std::map<std::string, AnsweredFile>& entries);
  void add(const std::string& name, const AnsweredFile& file);

 private:
  std::string path_;
  std::map<std::uint64_t, AnsweredFile> earlier_;  ///< By the hash of the name.
  std::ofstream file_;
};

}  // namespace svmtool
