#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "svmtool/base/error.hpp"
#include "svmtool/base/text.hpp"
#include "svmtool/io/file_descriptor.hpp"

namespace svmtool {

/// A regular file, open for reading. Pipes and devices are refused, since they may block for ever.
/// Errors of this class, and of the parsers built on it, leave out the file's name: see `naming_file`.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

  /// Fills `bytes` from `offset` on, or throws.
  void read(std::size_t offset, std::span<char> bytes) const;

  /// Up to `count` bytes from `offset` on.
  [[nodiscard]] std::string read_up_to(std::size_t offset, std::size_t count) const;

 private:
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
    throw Error(printable(path) + ": " + error.what(), error.advice());
  }
}

/// The end of a file name from its last dot, in lower case: ".csv".
std::string extension_of(const std::string& path);

}  // namespace svmtool
