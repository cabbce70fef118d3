#pragma once

#include <string>
#include <string_view>

namespace svmtool {

/// The whole content of a file. A large file is mapped, so that refusing it by its header costs no memory.
class FileBytes {
 public:
  explicit FileBytes(const std::string& path);
  ~FileBytes();
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;

  [[nodiscard]] std::string_view view() const { return view_; }

 private:
  std::string copy_;
  void* mapping_ = nullptr;
  std::string_view view_;
};

}  // namespace svmtool
