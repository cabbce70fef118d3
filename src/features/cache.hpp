#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "features/readings.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/image.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// All that the network's features depend on, besides the image. `settings` must have a network.
std::string cache_settings(const ExtractorSettings& settings);

/// If `folder` exceeds `room` bytes, deletes its oldest files until an eighth of `room` is free. Returns its new size.
std::size_t trim_folder(const std::filesystem::path& folder, std::size_t room);

/// The network's features of image files, kept on disk under a hash of the file's bytes and of the settings.
///
/// Each entry is a file of its own that appears whole and carries a checksum. So runs may share the cache, or be
/// killed, without any lock. Nothing here throws: an entry that cannot be read or written is only work to do again.
class FeatureCache {
 public:
  struct Entry {
    std::vector<float> features;
    Reading reading{};
  };

  /// `settings` must have a network. The cache is kept within `bytes` by dropping what was used longest ago.
  FeatureCache(const ExtractorSettings& settings, std::size_t bytes);

  [[nodiscard]] std::string key(std::string_view file, std::size_t frame) const;
  [[nodiscard]] std::optional<Entry> find(const std::string& key) const;
  /// Warns once if entries cannot be kept.
  void put(const std::string& key, const Entry& entry, Observer& observer);

 private:
  /// Entries are spread over this many folders, each with its share of the room, so no step looks at them all.
  static constexpr std::size_t kFolders = 256;

  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const;
  void make_room(const std::filesystem::path& folder, std::size_t needed);

  std::filesystem::path root_;
  std::string settings_;
  Pages pages_;
  std::size_t features_;
  std::size_t room_each_;

  std::atomic<bool> unwritable_ = false;
  std::mutex mutex_;
  std::map<std::filesystem::path, std::size_t> used_;  ///< The bytes in each folder that we have written to.
};

}  // namespace svmtool
