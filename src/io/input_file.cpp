#include "io/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/tokens.hpp"
#include "svmtool/error.hpp"

namespace svmtool {

InputFile::InputFile(const std::string& path) : path_(path) {
  if (path.find('\0') != std::string::npos) throw Error("the name holds a zero byte");
  descriptor_.reset(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  if (descriptor_.get() < 0 || ::fstat(descriptor_.get(), &status) != 0) {
    const std::string reason = system_reason();
    const bool dangling = errno == ENOENT && ::lstat(path.c_str(), &status) == 0;
    throw Error(dangling ? "a link to a file that does not exist" : reason);
  }
  if (S_ISDIR(status.st_mode)) throw Error("a folder, where a file was expected");
  if (!S_ISREG(status.st_mode)) throw Error("a pipe or device, not a regular file", "save its content to a file first");
  size_ = static_cast<std::size_t>(status.st_size);
}

void InputFile::read(std::size_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pread(descriptor_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw Error(system_reason());
    if (count == 0) throw Error("the file is cut off");
    offset += count;
    bytes = bytes.subspan(count);
  }
}

std::string InputFile::read_up_to(std::size_t offset, std::size_t count) const {
  std::string bytes(std::min(count, size_ - std::min(offset, size_)), '\0');
  read(offset, bytes);
  return bytes;
}

bool have_same_bytes(const std::string& a, const std::string& b) {
  try {
    return FileBytes(a).view() == FileBytes(b).view();
  } catch (const Error&) {
    return false;
  }
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

FileBytes::FileBytes(const std::string& path) {
  constexpr std::size_t kLargestCopy = std::size_t{32} << 20U;
  const InputFile file(path);
  if (file.size() <= kLargestCopy) {
    copy_ = file.read_up_to(0, file.size());
    view_ = copy_;
    return;
  }
  mapping_ = ::mmap(nullptr, file.size(), PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (mapping_ == MAP_FAILED) throw Error(system_reason());
  view_ = {static_cast<const char*>(mapping_), file.size()};
}

FileBytes::~FileBytes() {
  if (mapping_ != nullptr) ::munmap(mapping_, view_.size());
}

}  // namespace svmtool
