#include "features/cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <span>
#include <system_error>
#include <tuple>

#include "base/hash.hpp"
#include "base/memory.hpp"
#include "features/descriptors/descriptor.hpp"
#include "features/feature_space.hpp"
#include "io/output_file.hpp"
#include "nn/arithmetic.hpp"
#include "platform/system.hpp"
#include "svmtool/error.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// What precedes the features in an entry's file.
struct EntryHeader {
  enum Depth : std::uint64_t { Shallow, Integer, Floating };

  std::uint64_t checksum = 0;
  std::uint64_t content = 0;
  Fingerprint fingerprint{};
  Depth depth = Shallow;
  IntensityRange extremes;
  std::array<int, 2> size{};
  Layers layers;
};
static_assert((sizeof(EntryHeader::size) + sizeof(Layers)) % alignof(EntryHeader) == 0,
              "the checksum must cover no padding");

std::uint64_t checksum_of(const std::string& key, EntryHeader header, std::span<const float> features) {
  header.checksum = hash_bytes(key);
  return hash_bytes(bytes_of(features), hash_bytes(bytes_of(std::span(&header, 1))));
}

std::size_t on_disk(std::size_t bytes) {
  constexpr std::size_t kDiskBlock = 4096;
  return (bytes + kDiskBlock - 1) / kDiskBlock * kDiskBlock;
}

}  // namespace

std::string cache_settings(const ExtractorSettings& settings) {
  const NetworkSettings& network = settings.network.value();
  const NetworkShape& shape = network.shape;
  const DecodeOptions& decode = settings.decode;
  const IntensityRange integer = decode.ranges.integer.value_or(IntensityRange());
  const IntensityRange floating = decode.ranges.floating.value_or(IntensityRange());
  const std::array sizes{shape.width, shape.layers,    shape.heads,    shape.hidden,
                         shape.patch, shape.positions, shape.registers};
  const std::array ranges{integer.low, integer.high, floating.low, floating.high};
  return fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {}", release(), best_arithmetic().fused,
                     network.sha256, network.side, precision_name(network.precision), fmt::join(sizes, " "),
                     shape.antialias, shape.epsilon, decode.max_side, decode.max_pixels, fmt::join(ranges, " "),
                     fmt::join(decode.rgb_bands.value_or(std::array<int, 3>()), " "),
                     fmt::join(shape.standardisation.means, " "), fmt::join(shape.standardisation.deviations, " "),
                     decode.follows_metadata, decode.named_bands.colours, fmt::join(decode.named_bands.names, "\n")) +
         (network.adapters ? wide_hash(bytes_of(std::span(*network.adapters))) : "");
}

std::size_t trim_folder(const fs::path& folder, std::size_t room) {
  std::vector<std::tuple<fs::file_time_type, std::size_t, fs::path>> files;
  std::size_t used = 0;
  std::error_code error;
  for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator(); it.increment(error)) {
    std::error_code gone;  // Another run may be trimming too.
    const std::size_t size = on_disk(it->file_size(gone));
    if (gone) continue;
    files.emplace_back(it->last_write_time(gone), size, it->path());
    used += size;
  }
  if (used <= room) return used;
  std::ranges::sort(files);
  for (const auto& [time, size, path] : files) {
    if (used <= room - room / 8) break;
    fs::remove(path, error);
    used -= size;
  }
  return used;
}

FeatureCache::FeatureCache(const ExtractorSettings& settings, std::size_t bytes)
    : root_(cache_home() / "svmtool/features"),
      settings_(cache_settings(settings)),
      pages_(settings.decode.pages),
      features_(kNetworkBlocks.size() * settings.network.value().shape.width),
      room_each_(bytes / kFolders),
      unwritable_(cache_home().empty()) {
  // Folders are trimmed as they are written to, which would be slow to shrink a large cache to a small size.
  if (unwritable_ || bytes >= ExtractorOptions().cache_bytes) return;
  for (std::size_t folder = 0; folder < kFolders; ++folder)
    trim_folder(root_ / fmt::format("{:02x}", folder), room_each_);
}

std::string FeatureCache::key(std::string_view file, std::size_t frame) const {
  const bool is_tiff = file.starts_with("II") || file.starts_with("MM");
  return wide_hash(fmt::format("{} {} {} {}", wide_hash(file), frame, is_tiff ? pages_name(pages_) : "", settings_));
}

fs::path FeatureCache::path_of(const std::string& key) const { return root_ / key.substr(0, 2) / key; }

std::optional<FeatureCache::Entry> FeatureCache::find(const std::string& key) const {
  const fs::path path = path_of(key);
  EntryHeader header;
  Entry entry{std::vector<float>(features_)};
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(&header), sizeof header)
      .read(reinterpret_cast<char*>(entry.features.data()), features_ * sizeof(float));
  if (!file || header.checksum != checksum_of(key, header, entry.features)) return std::nullopt;
  touch(path);  // Trimming spares the entries that were used last.
  Reading& reading = entry.reading;
  reading = {.content = header.content,
             .size = {header.size[0], header.size[1]},
             .layers = header.layers,
             .fingerprint = header.fingerprint};
  if (header.depth != EntryHeader::Shallow)
    (header.depth == EntryHeader::Floating ? reading.seen.floating : reading.seen.integer) = header.extremes;
  return entry;
}

void FeatureCache::put(const std::string& key, const Entry& entry, Observer& observer) {
  const std::size_t size = on_disk(sizeof(EntryHeader) + features_ * sizeof(float));
  if (unwritable_) return;
  const Reading& reading = entry.reading;
  const IntensityRanges& seen = reading.seen;
  EntryHeader header{.content = reading.content,
                     .fingerprint = reading.fingerprint.value_or(Fingerprint()),
                     .depth = seen.floating  ? EntryHeader::Floating
                              : seen.integer ? EntryHeader::Integer
                                             : EntryHeader::Shallow,
                     .extremes = seen.floating.value_or(seen.integer.value_or(IntensityRange())),
                     .size = {reading.size.width, reading.size.height},
                     .layers = reading.layers};
  header.checksum = checksum_of(key, header, entry.features);
  try {
    if (size > room_each_) throw Error("the cache needs a size of at least " + format_size(size * kFolders));
    make_room(path_of(key).parent_path(), size);
    OutputFile file(path_of(key));
    file.write(bytes_of(std::span(&header, 1)));
    file.write(bytes_of(std::span(entry.features)));
    file.commit(/*durable=*/false);
  } catch (const Error& error) {
    if (!unwritable_.exchange(true)) observer.warning({fmt::format("features are not being cached: {}", error.what())});
  }
}

void FeatureCache::make_room(const fs::path& folder, std::size_t needed) {
  const std::scoped_lock lock(mutex_);
  const auto [used, is_new] = used_.try_emplace(folder);
  if (is_new) prepare_output_folder(folder);
  if (is_new || used->second + needed > room_each_) used->second = trim_folder(folder, room_each_ - needed);
  used->second += needed;
}

}  // namespace svmtool
