#pragma once

#include <span>
#include <string>
#include <string_view>

#include "svmtool/io/file_descriptor.hpp"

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

void write_file(const std::string& path, std::string_view bytes);

void check_not_an_input(const std::string& path, const std::string& input);

/// Throws now, before the long work, if `path` cannot be written or is one of `inputs`.
void check_output_path(const std::string& path, std::span<const std::string> inputs);

/// Creates `path` and its parents if need be, and throws unless files can be written there.
void prepare_output_folder(const std::string& path);

}  // namespace svmtool
