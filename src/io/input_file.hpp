#pragma once

#include <unistd.h>

#include <cerrno>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {

/// Owns a POSIX file descriptor; -1 stands for none.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  ~FileDescriptor() { reset(-1); }
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  [[nodiscard]] int get() const { return number_; }

  void reset(int number) {
    if (number_ >= 0) ::close(number_);
    number_ = number;
  }

 private:
  int number_;
};

/// Why the last system call failed.
inline std::string system_reason() { return std::generic_category().message(errno); }

/// A regular file, open for reading. Pipes and devices are refused, since they may block for ever.
/// Errors of this class, and of the parsers built on it, leave out the file's name: see `naming_file`.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

  /// Fills `bytes` from `offset` on, or throws.
  void read(std::size_t offset, std::span<char> bytes) const;

  /// A number as it lies in memory.
  template <class T>
  [[nodiscard]] T read_number(std::size_t offset) const {
    T number{};
    read(offset, {reinterpret_cast<char*>(&number), sizeof number});
    return number;
  }
  /// Up to `count` bytes from `offset` on.
  [[nodiscard]] std::string read_up_to(std::size_t offset, std::size_t count) const;

 private:
  std::string path_;
  FileDescriptor descriptor_;
  std::size_t size_ = 0;
};

/// Runs `action`, and puts `path` in front of any Error about the data.
template <class Action>
auto naming_file(const std::string& path, const Action& action) {
  try {
    return action();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error(printable(path) + ": " + error.what(), error.advice(), error.diagnosis());
  }
}

/// The end of a file name from its last dot, in lower case: ".csv".
std::string extension_of(const std::string& path);

/// False too if either cannot be read.
bool have_same_bytes(const std::string& a, const std::string& b);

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
