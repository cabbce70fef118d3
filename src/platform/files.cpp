#include "platform/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>

#include "base/hash.hpp"
#include "base/tokens.hpp"

namespace svmtool {

void FileDescriptor::reset(int number) {
  if (number_ >= 0) ::close(number_);
  number_ = number;
}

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

std::size_t InputFile::read_some(std::size_t offset, std::span<char> bytes) const noexcept {
  return std::max<ssize_t>(0, ::pread(descriptor_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
}

std::string InputFile::read_up_to(std::size_t offset, std::size_t count) const {
  std::string bytes(std::min(count, size_ - std::min(offset, size_)), '\0');
  read(offset, bytes);
  return bytes;
}

std::uint64_t InputFile::hash(std::size_t count) const {
  constexpr std::size_t kChunk = std::size_t{1} << 18U;
  Hasher hasher;
  for (std::size_t at = 0; at < std::min(count, size_); at += kChunk)
    hasher.add(read_up_to(at, std::min(kChunk, count - at)));
  return hasher.value();
}

std::string InputFile::attribute(const char* name, std::size_t most) const {
  std::string value(most, '\0');
  value.resize(std::max<ssize_t>(0, ::fgetxattr(descriptor_.get(), name, value.data(), value.size())));
  return value;
}

bool InputFile::set_attribute(const char* name, std::string_view value) const {
  return ::fsetxattr(descriptor_.get(), name, value.data(), value.size(), 0) == 0;
}

bool matches_wildcards(const std::string& name, const std::string& pattern) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool have_same_bytes(const std::string& a, const std::string& b) {
  try {
    return InputFile(a).size() == InputFile(b).size() && FileBytes(a).view() == FileBytes(b).view();
  } catch (const Error&) {
    return false;
  }
}

std::optional<std::uint64_t> hash_if_readable(const std::string& path) {
  try {
    return InputFile(path).hash();
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string version_of(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return "";
  return fmt::format("{}/{}/{}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

double changed_at(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return 0;
  return static_cast<double>(status.st_ctim.tv_sec) + 1e-9 * static_cast<double>(status.st_ctim.tv_nsec);
}

/// A read lease is refused while the file has a writer. Network shares refuse it for other reasons too.
bool is_being_written(const std::string& path) {
  constexpr std::array<std::uint32_t, 3> kShares{0x6969, 0xFF534D42, 0xFE534D42};  // NFS, CIFS and SMB 2.
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct statfs system {};
  if (::fstatfs(file.get(), &system) != 0) return false;
  if (std::ranges::count(kShares, static_cast<std::uint32_t>(system.f_type)) > 0) return false;
  ::fcntl(file.get(), F_SETSIG, SIGURG);  // A writer that comes now would otherwise end this process with SIGIO.
  return ::fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
}

bool lies_in(const std::string& path, const std::string& folder) {
  std::error_code error;
  const std::filesystem::path outer = std::filesystem::canonical(folder, error);
  if (error) return false;
  const std::filesystem::path inner = std::filesystem::canonical(path, error);
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

void touch(const std::string& path) { ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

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
  mapping_ = ::mmap(nullptr, file.size(), PROT_READ, MAP_PRIVATE, file.descriptor_.get(), 0);
  if (mapping_ == MAP_FAILED) throw Error(system_reason());
  view_ = {static_cast<const char*>(mapping_), file.size()};
}

FileBytes::~FileBytes() {
  if (mapping_ != nullptr) ::munmap(mapping_, view_.size());
}

}  // namespace svmtool
