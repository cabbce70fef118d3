#include "features/vector_extractor.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <utility>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "data/sample.hpp"
#include "features/cache.hpp"
#include "features/descriptors/descriptor.hpp"
#include "features/feature_space.hpp"
#include "features/steps/described_image.hpp"  // descriptor.hpp only declares Image.
#include "image/decode.hpp"
#include "image/fingerprint.hpp"
#include "image/intensity.hpp"
#include "nn/hub.hpp"
#include "nn/transformer.hpp"
#include "platform/files.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

/// The columns of one sample's `VectorBatch::tokens`.
std::size_t token_columns(const FeatureSpace& space) {
  std::size_t columns = 0;
  for (const Block& block : space.blocks) columns += has_places(block) ? block.size : 0;
  return columns;
}

/// Turns one sample into its row. Safe to use from several threads.
struct SampleExtractor {
  const FeatureSpace& space;
  const ExtractorSettings& settings;
  const Transformer* transformer;  ///< Null if the space has no network.
  FeatureCache* cache;             ///< Null if nothing is cached.
  const PassOptions& options;
  Observer& observer;
  std::vector<Descriptor> table = descriptor_table(settings.bins);
  SampleReader reader{settings.decode};

  /// `tokens` is empty unless they are wanted.
  Reading extract(const Sample& sample, std::span<float> row, MatrixView<float> tokens) {
    // A file is read once, so that the bytes that give the key are those that are decoded.
    std::optional<FileBytes> file;
    if (cache != nullptr && !sample.pixels && !sample.encoded && !sample.region) file.emplace(sample.path);
    const std::string key = file ? cache->key(file->view(), sample.frame) : "";
    std::optional<FeatureCache::Entry> known = file ? cache->find(key) : std::nullopt;
    if (known && known->features.size() == row.size()) {
      std::ranges::copy(known->features, row.begin());
      require_suitable(known->reading, settings);
      return known->reading;
    }

    const Image image = file ? decode_image(file->view(), settings.decode, sample.frame) : reader.read(sample);
    if (!space.extractor) throw Error("the model was trained on a table of features, so it cannot classify images");
    Reading reading{.content = reader.content_of(sample, image),
                    .seen = has_only_bands(space) ? IntensityRanges() : image.seen,
                    .size = image.full_size,
                    .layers = image.layers};
    require_suitable(reading, settings);
    if (options.defer_unranged && lacks_range(reading.seen, settings.decode.ranges)) return reading;
    // An entry of the cache may serve a later run that needs the fingerprint.
    if ((options.fingerprints || file) && !sample.point) reading.fingerprint = fingerprint_of(image.pixels);
    if (transformer != nullptr && !known) {
      known = {describe_with_network(*transformer, image.pixels, tokens), reading};
      require_no_overflow(known->features, *settings.network);
      if (file) cache->put(key, *known, observer);
    }
    fill_blocks(image, known ? known->features : std::span<const float>(), row, tokens);
    return reading;
  }

  void fill_blocks(const Image& image, std::span<const float> network_features, std::span<float> row,
                   MatrixView<float> tokens) const {
    DescribedImage described(image.pixels);
    for (const Block& block : space.blocks) {
      if (block.name == "network") {
        std::ranges::copy(network_features, row.begin());
      } else if (block.name == "bands") {
        describe_bands(image.bands, image.layers.bands, row.first(block.size));
      } else if (block.descriptor() != "network") {
        std::ranges::transform(find_descriptor(table, block.name).describe(described), row.begin(),
                               [](double value) { return static_cast<float>(value); });
      }
      if (block.name == "hsv" && tokens.rows > 0)
        split_hsv(described, row, transformer->square(), tokens.col_range(tokens.cols - block.size, block.size));
      row = row.subspan(block.size);
    }
  }
};

}  // namespace

class VectorExtractor::LazyNetwork : public LazyTransformer {
 public:
  /// Returns null if `bytes` is 0. Extractors that share a network may differ in `max_pixels` and in `bytes`.
  FeatureCache* cache(const ExtractorSettings& settings, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    return bytes == 0 ? nullptr
                      : &caches_.try_emplace({settings.decode.max_pixels, bytes}, settings, bytes).first->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::uint64_t, std::size_t>, FeatureCache> caches_;
};

VectorExtractor::VectorExtractor(FeatureSpace space, const PassOptions& options)
    : space_(std::move(space)), options_(options), network_(std::make_shared<LazyNetwork>()) {
  if (!space_.extractor) return;
  ExtractorSettings settings = *space_.extractor;
  settings.decode.max_pixels = options.max_pixels.value_or(settings.decode.max_pixels);
  set_extractor(space_, settings);
  if (image_space({space_.name, space_.descriptors()}, *space_.extractor).blocks == space_.blocks) return;
  throw UsageError("the blocks of the feature space do not fit its settings");
}

VectorExtractor VectorExtractor::with(const PassOptions& options) const {
  VectorExtractor other(space_, options);
  other.network_ = network_;  // Wherever the weights are found, they have the same checksum.
  return other;
}

void VectorExtractor::extract(std::span<const Sample> samples, const Receiver& take, Observer& observer) const {
  extract({samples.size(), [&](std::size_t i) { return samples[i]; }}, take, observer);
}

void VectorExtractor::extract(const Source& samples, const Receiver& take, Observer& observer) const {
  const NetworkSettings* network = network_of(space_);
  const bool runs = network != nullptr && samples.count > 0;
  const bool keeps_tokens = runs && options_.tokens;
  // The network is slow enough to keep all threads busy with small batches, whose answers come sooner. Tokens are
  // large.
  const std::size_t batch_size =
      keeps_tokens ? 32 : std::max<std::size_t>(network == nullptr ? 512 : 128, 32 * thread_count());
  const std::size_t patches = keeps_tokens ? network->grid_area() : 0;
  const std::size_t columns = token_columns(space_);
  const std::size_t held =
      options_.memory.held + extraction_bytes(space_) + batch_size * patches * columns * sizeof(float);
  if (runs) require_memory("the network", held, options_.memory.bytes);
  const Transformer* transformer = runs ? &network_->get(*network, options_.network, observer) : nullptr;
  FeatureCache* cache = runs && !keeps_tokens ? network_->cache(*space_.extractor, options_.cache_bytes) : nullptr;
  // A quarter of what is spare may go to the work of further threads.
  const std::size_t workers =
      1 + (options_.memory.bytes - std::min(held, options_.memory.bytes)) / 4 / thread_bytes(space_);
  ExtractorSettings settings = space_.extractor ? *space_.extractor : ExtractorSettings();
  settings.decode.memory = options_.memory.bytes;
  settings.decode.memory_held = held;
  SampleExtractor extractor{space_, settings, transformer, cache, options_, observer};
  Progress progress(observer, samples.stage, samples.count);

  for (std::size_t first = 0; first < samples.count; first += batch_size) {
    const std::size_t count = std::min(batch_size, samples.count - first);
    VectorBatch batch{first,
                      {count, space_.extractor ? space_.dimensions() : 0},
                      std::vector<Reading>(count),
                      std::vector<Matrix<float>>(keeps_tokens ? count : 0, {patches, columns})};
    const auto extract_one = [&](std::size_t i) {
      try {
        batch.readings[i] = extractor.extract(samples.at(first + i), batch.vectors.row(i),
                                              keeps_tokens ? batch.tokens[i].view() : MatrixView<float>());
      } catch (const BrokenNetwork&) {
        throw;
      } catch (const Error& error) {
        batch.readings[i].failure = error;
        std::ranges::fill(batch.vectors.row(i), 0);
      }
      progress.advance();
    };
    parallel_for(count, extract_one, workers);
    take(batch);
  }
}

Extractor::Extractor(FeatureSpace space, const ExtractorOptions& options)
    : implementation_(std::make_shared<const VectorExtractor>(std::move(space), options)) {}

void Extractor::extract(std::span<const Sample> samples, const std::function<void(Batch&)>& take,
                        Observer& observer) const {
  const auto hand_on = [&](VectorBatch& read) {
    Batch batch{read.first, std::move(read.vectors), {}};
    for (Reading& reading : read.readings) batch.failures.push_back(std::move(reading.failure));
    take(batch);
  };
  implementation_->extract(samples, hand_on, observer);
}

}  // namespace svmtool
