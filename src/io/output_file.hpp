#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/input_file.hpp"

namespace svmtool {

/// A file that appears whole or not at all. Bytes go to a file without a name, or where the file system has none
/// to a hidden one, which `commit` puts in place. Until then an older file of that name is untouched. Devices such as
/// /dev/stdout are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  /// A name by which a library can write the file, in the place of `write`.
  [[nodiscard]] std::string working_name() const;
  /// Unless `durable`, it does not wait for the disk, and a power cut may leave the file damaged.
  void commit(bool durable = true);

 private:
  void name_temporary(const std::function<bool(const char*)>& create);
  void write_through(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;     ///< `path_` with links followed. Empty for a device.
  std::string temporary_;  ///< The hidden name, while there is one.
  std::string buffer_;
  FileDescriptor descriptor_;
};

void check_not_an_input(const std::string& path, const std::string& input);

}  // namespace svmtool
