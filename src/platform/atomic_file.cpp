#include "platform/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

namespace svmtool {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{1} << 20U;
/// Our own runs hold a folder's lock for a moment. A script that starts us under flock(1) holds it for ever.
constexpr std::chrono::seconds kLockTimeout{10};

/// The descriptor that a `path` such as /dev/stdout names, if the shell has redirected it to a file that is not empty.
/// Output then continues at the descriptor's position. Returns -1 for any other path.
int redirected_descriptor(const std::string& path) {
  int number = -1;
  if (path == "/dev/stdout") number = STDOUT_FILENO;
  if (path == "/dev/stderr") number = STDERR_FILENO;
  if (path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/"))
    std::from_chars(path.data() + path.rfind('/') + 1, path.data() + path.size(), number);
  struct stat status {};
  return number >= 0 && ::fstat(number, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 ? number : -1;
}

}  // namespace

void cannot_write(const std::string& path, std::string_view reason, std::string advice) {
  throw Error(fmt::format("cannot write {}: {}", printable(path), reason), std::move(advice));
}

bool is_device_or_pipe(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

void make_writable_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) cannot_write(path, error.message(), "name a folder that you may write to");
  if (::access(path.c_str(), W_OK | X_OK) != 0) cannot_write(path, system_reason());
}

FileLock::FileLock(const fs::path& path, const std::function<bool()>& keep_waiting)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_.get() < 0) descriptor_.reset(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  while (::flock(descriptor_.get(), LOCK_EX | (keep_waiting ? LOCK_NB : 0)) != 0) {
    if ((errno != EWOULDBLOCK && errno != EINTR) || (keep_waiting && !keep_waiting())) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void FileLock::sync() const { static_cast<void>(::fsync(descriptor_.get())); }

AtomicFile::AtomicFile(std::string path, Guard guard) : path_(std::move(path)), guard_(std::move(guard)) {
  if (const int stream = redirected_descriptor(path_); stream >= 0 || is_device_or_pipe(path_)) {
    descriptor_.reset(stream >= 0 ? ::fcntl(stream, F_DUPFD_CLOEXEC, 0) : ::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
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
  checked_ = version_of(target_);
  if (guard_.check) guard_.check();

  // An unnamed file leaves nothing behind, even if we are killed. Giving it a name later needs /proc.
  if (::access("/proc/self/fd", X_OK) == 0)
    descriptor_.reset(::open(containing_folder(target).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  if (descriptor_.get() < 0) {
    name_temporary([&](const char* name) {
      descriptor_.reset(::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
      return descriptor_.get() >= 0;
    });
  }
  if (replacing) ::fchmod(descriptor_.get(), old.st_mode & 0777U);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() <= kBufferBytes) {
    buffer_ += bytes;
  } else {
    write_through(std::exchange(buffer_, {}));
    write_through(bytes);
  }
}

std::string AtomicFile::working_name() const {
  return temporary_.empty() ? fmt::format("/proc/self/fd/{}", descriptor_.get()) : temporary_;
}

void AtomicFile::commit(bool durable) {
  finish(durable);
  if (target_.empty()) return;
  check_again();
  if (temporary_.empty()) {
    if (link_as(target_.c_str())) return;
    name_temporary([&](const char* name) { return link_as(name); });  // A link cannot replace a file.
  }
  rename_to_target();
}

void AtomicFile::commit_together(const std::vector<AtomicFile*>& files, const FileLock* held) {
  if (files.empty()) return;
  for (AtomicFile* file : files) file->finish(/*durable=*/true);
  const auto end = std::chrono::steady_clock::now() + kLockTimeout;
  std::optional<FileLock> lock;
  if (held == nullptr)
    lock.emplace(containing_folder(files.front()->path_), [&] { return std::chrono::steady_clock::now() < end; });
  place_together(files);
  if (held != nullptr) held->sync();
}

/// Flushes, syncs and stamps the file. Only renaming is then left, which takes neither disk space nor time.
void AtomicFile::finish(bool durable) {
  write_through(std::exchange(buffer_, {}));
  if (target_.empty()) return;
  if (durable && ::fsync(descriptor_.get()) != 0) fail();
  if (guard_.stamp) guard_.stamp(working_name(), target_);
}

/// Swaps each new file with the older one, which keeps a hidden name until all are in place, so that a failure can be
/// undone. A file system that cannot swap names gets plain renames.
void AtomicFile::place_together(std::vector<AtomicFile*> files) {
  std::erase_if(files, [](const AtomicFile* file) { return file->target_.empty(); });
  for (const AtomicFile* file : files) file->check_again();
  for (AtomicFile* file : files) file->name_temporary([&](const char* name) { return file->link_as(name); });

  std::vector<const AtomicFile*> swapped;
  std::vector<const AtomicFile*> added;
  try {
    for (AtomicFile* file : files) {
      const bool is_new = version_of(file->target_).empty();
      if (!is_new && file->swap_with_target()) {
        swapped.push_back(file);
        continue;
      }
      file->rename_to_target();
      if (is_new) added.push_back(file);
    }
  } catch (const Error&) {
    for (const AtomicFile* file : swapped) static_cast<void>(file->swap_with_target());
    for (const AtomicFile* file : added) ::unlink(file->target_.c_str());
    throw;
  }
  for (AtomicFile* file : files) ::unlink(std::exchange(file->temporary_, {}).c_str());
}

/// Checks the target again, since it may have changed while the output was being made.
void AtomicFile::check_again() const {
  std::error_code ignored;
  if (fs::is_directory(target_, ignored)) cannot_write(path_, "it is a folder", "name a file");
  if (guard_.check && version_of(target_) != checked_) guard_.check();
}

bool AtomicFile::link_as(const char* name) const {
  return ::linkat(AT_FDCWD, working_name().c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

bool AtomicFile::swap_with_target() const {
  return ::renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0;
}

void AtomicFile::rename_to_target() {
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

/// Tries hidden names beside the target until `create` finds one that is free.
void AtomicFile::name_temporary(const std::function<bool(const char*)>& create) {
  for (int attempt = 0; temporary_.empty(); ++attempt) {
    const fs::path name = fs::path(target_).parent_path() / fmt::format(".svmtool-{}-{}.tmp", ::getpid(), attempt);
    if (create(name.c_str())) {
      temporary_ = name;
    } else if (errno != EEXIST) {
      fail();
    }
  }
}

void AtomicFile::write_through(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) bytes.remove_prefix(count);
  }
}

void AtomicFile::fail() const {
  const char* advice = errno == ENOENT ? "create its folder first" : "choose another place, or make room there";
  cannot_write(path_, system_reason(), advice);
}

}  // namespace svmtool
