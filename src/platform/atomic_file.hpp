#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/files.hpp"

// Writing files so that neither a crash nor another process finds one half done.
namespace svmtool {

/// Makes our processes take turns. Where the file system has no locks, no process is kept out.
class FileLock {
 public:
  /// Locks a folder, or a file that is created if need be. While another process has the lock, `keep_waiting` is asked
  /// again and again, and if it says no, the work goes on without the lock. If it is unset, the wait has no end.
  explicit FileLock(const std::filesystem::path& path, const std::function<bool()>& keep_waiting = {});

  /// Waits until the names in a locked folder are on the disk. Until then, a power cut could bring older files back.
  void sync() const;

 private:
  FileDescriptor descriptor_;
};

/// The folder to lock for `file`. Files are replaced by renaming, so a lock on the file itself would not last. The name
/// ends in a dot, so that a missing folder is not created as a file.
inline std::filesystem::path containing_folder(const std::filesystem::path& file) { return file.parent_path() / "."; }

/// A file that appears whole or not at all. Bytes go to an unnamed file, or to a hidden one if the file system has no
/// unnamed files, and `commit` puts that in place. Until then an older file of that name is untouched. Devices such as
/// /dev/stdout are written directly.
class AtomicFile {
 public:
  /// Either function may be unset, and neither is called for a device.
  struct Guard {
    /// Throws if the older file may not be replaced. It is called at the start, and again if that file has changed.
    std::function<void()> check;
    /// Receives the `working_name` of the finished file, and the path that it is about to get, with links followed.
    std::function<void(const std::string&, const std::string&)> stamp;
  };

  explicit AtomicFile(std::string path, Guard guard = {});
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  /// A name by which a library can write the file, in the place of `write`.
  [[nodiscard]] std::string working_name() const;
  /// Unless `durable`, this does not wait for the disk, and a power cut may leave the file damaged.
  void commit(bool durable = true);

  /// Commits all of `files`, or throws and leaves all the older ones. Runs that write the same files take turns: this
  /// locks their folder, unless the caller passes the lock that it `held` already.
  static void commit_together(const std::vector<AtomicFile*>& files, const FileLock* held = nullptr);

 private:
  void finish(bool durable);
  static void place_together(std::vector<AtomicFile*> files);
  void check_again() const;
  [[nodiscard]] bool link_as(const char* name) const;
  [[nodiscard]] bool swap_with_target() const;
  void rename_to_target();
  void name_temporary(const std::function<bool(const char*)>& create);
  void write_through(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string path_;
  Guard guard_;
  std::string target_;     ///< `path_` with links followed. Empty for a device.
  std::string checked_;    ///< The `version_of` the older file when it was found replaceable.
  std::string temporary_;  ///< The hidden name, while there is one.
  std::string buffer_;
  FileDescriptor descriptor_;
};

[[noreturn]] void cannot_write(const std::string& path, std::string_view reason, std::string advice = {});

bool is_device_or_pipe(const std::string& path);

/// Creates `path` and its parents if need be, and throws unless files can be written there.
void make_writable_folder(const std::string& path);

}  // namespace svmtool
