#pragma once

#include <string>
#include <string_view>

#include "io/input_file.hpp"

namespace svmtool {

/// A file that appears whole or not at all. Bytes go to a hidden file beside the target, which `commit` renames;
/// until then an older file of that name is untouched. Devices such as /dev/stdout are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  void write_through(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;     ///< `path_` with links followed.
  std::string temporary_;  ///< Empty for a device, and after `commit`.
  std::string buffer_;
  FileDescriptor descriptor_;
};

void check_not_an_input(const std::string& path, const std::string& input);

}  // namespace svmtool
