#pragma once

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

// Reading files, and asking the file system about them.
namespace svmtool {

/// Owns a POSIX file descriptor; -1 stands for none.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  ~FileDescriptor() { reset(-1); }
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  [[nodiscard]] int get() const { return number_; }
  void reset(int number);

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

  /// Fills `bytes` from `offset` on, or throws.
  void read(std::size_t offset, std::span<char> bytes) const;
  /// Reads what it can of `bytes`, and returns how many that is. It never throws, so a C library may call it.
  std::size_t read_some(std::size_t offset, std::span<char> bytes) const noexcept;
  /// Reads a number that is stored as it lies in memory.
  template <class T>
  [[nodiscard]] T read_number(std::size_t offset) const {
    T number{};
    read(offset, {reinterpret_cast<char*>(&number), sizeof number});
    return number;
  }
  /// Up to `count` bytes from `offset` on.
  [[nodiscard]] std::string read_up_to(std::size_t offset, std::size_t count) const;
  /// The `hash_bytes` of the first `count` bytes, computed in little memory.
  [[nodiscard]] std::uint64_t hash(std::size_t count = SIZE_MAX) const;

  /// The value of an extended attribute. Empty if the file has none of that name, or if it is longer than `most`.
  [[nodiscard]] std::string attribute(const char* name, std::size_t most) const;
  /// Returns false where the file system has no extended attributes.
  bool set_attribute(const char* name, std::string_view value) const;

 private:
  friend class FileBytes;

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

/// Whether a name fits a pattern with the shell's wildcards, such as * and ?.
bool matches_wildcards(const std::string& name, const std::string& pattern);

/// Whether two files can be read, and are equal.
bool have_same_bytes(const std::string& a, const std::string& b);

/// The hash of a file's content, or nothing if the file cannot be read.
std::optional<std::uint64_t> hash_if_readable(const std::string& path);

/// The inode, size and time of a file: text that changes when the file does. Empty if there is no such file.
std::string version_of(const std::string& path);

/// When the system last saw the file change, in seconds. No program can set that time. 0 if there is no such file.
double changed_at(const std::string& path);

/// Whether some process of this machine has the file open for writing. False where the system will not tell: for the
/// files of other users, and on network shares.
bool is_being_written(const std::string& path);

/// Whether `path` is `folder`, or lies in it at any depth, once links are followed.
bool lies_in(const std::string& path, const std::string& folder);

/// Sets a file's time to now, which needs no more than the right to write it. A failure is ignored.
void touch(const std::string& path);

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
