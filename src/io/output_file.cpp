#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <span>
#include <system_error>
#include <utility>

#include "io/input_file.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{1} << 20U;

[[noreturn]] void cannot_write(const std::string& path, std::string_view reason, std::string advice = {}) {
  throw Error(fmt::format("cannot write {}: {}", printable(path), reason), std::move(advice));
}

bool is_device_or_pipe(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (is_device_or_pipe(path_)) {
    descriptor_.reset(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (descriptor_.get() < 0) fail();
    return;
  }
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path_, error);
  if (error) cannot_write(path_, error.message());
  if (!target.has_filename() || fs::is_directory(target, error)) cannot_write(path_, "it is a folder", "name a file");
  target_ = target.string();
  struct stat old {};
  const bool replacing = ::stat(target_.c_str(), &old) == 0;
  if (replacing ? ::access(target_.c_str(), W_OK) != 0 : errno != ENOENT) fail();

  // Not even a kill leaves such a file behind. Linking it needs /proc.
  if (::access("/proc/self/fd", X_OK) == 0)
    descriptor_.reset(::open(target.parent_path().empty() ? "." : target.parent_path().c_str(),
                             O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  if (descriptor_.get() < 0) {
    name_temporary([&](const char* name) {
      descriptor_.reset(::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
      return descriptor_.get() >= 0;
    });
  }
  if (replacing) ::fchmod(descriptor_.get(), old.st_mode & 0777U);
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() <= kBufferBytes) {
    buffer_ += bytes;
  } else {
    write_through(std::exchange(buffer_, {}));
    write_through(bytes);
  }
}

std::string OutputFile::working_name() const {
  return temporary_.empty() ? fmt::format("/proc/self/fd/{}", descriptor_.get()) : temporary_;
}

void OutputFile::commit(bool durable) {
  write_through(std::exchange(buffer_, {}));
  if (target_.empty()) return;
  if (durable && ::fsync(descriptor_.get()) != 0) fail();
  if (temporary_.empty()) {
    const std::string unnamed = working_name();
    const auto link = [&](const char* name) {
      return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    };
    if (link(target_.c_str())) return;
    name_temporary(link);  // A link cannot replace a file.
  }
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

/// Tries hidden names beside the target until `create` finds one that is free.
void OutputFile::name_temporary(const std::function<bool(const char*)>& create) {
  for (int attempt = 0; temporary_.empty(); ++attempt) {
    const fs::path name = fs::path(target_).parent_path() / fmt::format(".svmtool-{}-{}.tmp", ::getpid(), attempt);
    if (create(name.c_str())) {
      temporary_ = name;
    } else if (errno != EEXIST) {
      fail();
    }
  }
}

void OutputFile::write_through(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) bytes.remove_prefix(count);
  }
}

void OutputFile::fail() const {
  const char* advice = errno == ENOENT ? "create its folder first" : "choose another place, or make room there";
  cannot_write(path_, system_reason(), advice);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void check_not_an_input(const std::string& path, const std::string& input) {
  std::error_code ignored;
  if (fs::equivalent(path, input, ignored)) cannot_write(path, "it is also an input", "choose another name");
}

void check_output_path(const std::string& path, std::span<const std::string> inputs) {
  for (const std::string& input : inputs) check_not_an_input(path, input);
  if (!is_device_or_pipe(path)) const OutputFile trial(path);
}

void prepare_output_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) cannot_write(path, error.message(), "name a folder that you may write to");
  if (::access(path.c_str(), W_OK | X_OK) != 0) cannot_write(path, system_reason());
}

}  // namespace svmtool
