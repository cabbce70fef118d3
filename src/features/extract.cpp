#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <system_error>
#include <utility>

#include "base/indices.hpp"
#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "data/groups.hpp"
#include "data/labels.hpp"
#include "data/sample.hpp"
#include "features/conform.hpp"
#include "features/feature_space.hpp"
#include "features/readings.hpp"
#include "features/rows.hpp"
#include "features/tuning_memory.hpp"
#include "features/vector_extractor.hpp"
#include "image/bands.hpp"
#include "image/intensity.hpp"
#include "nn/hub.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/names.hpp"
#include "svmtool/network.hpp"

namespace svmtool {
namespace {

/// Extracts `samples`: the i-th fills row `rows[i]` of `data` and of `readings`.
void extract_rows(std::span<const Sample> samples, const Indices& rows, const LoadOptions& options, Features& data,
                  std::vector<Reading>& readings, Observer& observer) {
  const auto take = [&](VectorBatch& batch) {
    for (std::size_t i = 0; i < batch.readings.size(); ++i) {
      const std::size_t row = rows[batch.first + i];
      std::ranges::copy(batch.vectors.row(i), data.vectors.row(row).begin());
      readings[row] = std::move(batch.readings[i]);
      if (!options.shard || !lacks_range(readings[row].seen, data.space.extractor->decode.ranges)) continue;
      throw Error(printable(data.samples[row].name()) +
                      " has more than 8 bits a sample, and shards must share one intensity range",
                  "", {Diagnosis::UnsharedRange});
    }
  };
  PassOptions extracting = options.features;
  extracting.memory = {options.memory.bytes, FeatureBudget{.held = options.memory.held}.needed(size_of(data))};
  extracting.fingerprints = true;
  extracting.defer_unranged = !options.target;
  VectorExtractor(data.space, extracting).extract(samples, take, observer);
}

/// The most memory that decoding takes among the eight largest files. Each is read with a budget of 0, so that
/// its error states the memory that it needs.
std::size_t decoding_bytes(std::span<const Sample> samples, DecodeOptions options) {
  std::multimap<std::uintmax_t, const Sample*, std::greater<>> by_size;
  for (const Sample& sample : samples) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(sample.path, error);
    if (!error) by_size.emplace(size, &sample);
    if (by_size.size() > 8) by_size.erase(std::prev(by_size.end()));
  }
  options.memory = 0;
  std::size_t most = 0;
  for (const auto& entry : by_size) {
    try {
      SampleReader(options).read(*entry.second);
    } catch (const Error& error) {
      most = std::max(most, error.diagnosis().bytes);
    }
  }
  return most;
}

/// Throws unless the memory suffices both for extraction and for the work after it. The error asks for enough for both.
void require_room(const Dataset& images, const FeatureSpace& space, FeatureBudget memory) {
  const DataSize size{images.samples.size(), space.dimensions(), count_classes(images.samples)};
  std::size_t work = memory.work ? memory.work(size) : size.bytes;
  const NetworkSettings* network = network_of(space);
  if (network != nullptr && tuning_of(space.name) == Tuning::Always && !network->adapters)
    work = std::max(work, size.bytes + tuning_bytes(*network, size));
  std::size_t measuring = size.bytes + extraction_bytes(space);
  memory.work = [&](const DataSize& /*size*/) { return std::max(work, measuring); };
  if (memory.needed(size) > memory.bytes) measuring += decoding_bytes(images.samples, space.extractor->decode);
  memory.require(size);
}

/// Records in `settings` the pages, scaling and tile size of the training images, so that a model reads others alike.
void record_image_traits(ExtractorSettings& settings, std::span<const Reading> readings) {
  const auto is_stack = [](const Reading& reading) { return reading.layers.pages_read > 1; };
  if (settings.decode.pages == Pages::Declared && std::ranges::none_of(readings, is_stack))
    settings.decode.pages = Pages::First;
  settings.scaled = std::ranges::any_of(readings, [](const Reading& reading) { return reading.layers.scaled != 0; });
  if (settings.tile > 0) return;
  int least = kMaxTile;
  int most = 0;
  for (const Reading& reading : readings) {
    if (reading.failure) continue;
    least = std::min({least, reading.size.width, reading.size.height});
    most = std::max({most, reading.size.width, reading.size.height});
  }
  if (most > 1 && most <= kMaxTile) settings.tile = common_tile(least, most);
}

/// Images deeper than 8 bits share one intensity range. Unless a model fixes it, it is known only once all have been
/// seen, and those images are then read again.
void extract_all(const LoadOptions& options, Features& data, Observer& observer) {
  std::vector<Reading> readings(data.samples.size());
  Indices rows = all_indices(readings.size());
  extract_rows(data.samples, rows, options, data, readings, observer);

  require_room_for_all(data.samples, readings);

  IntensityRanges seen;
  for (const Reading& reading : readings) seen = widest(seen, reading.seen);
  ExtractorSettings settings = *data.space.extractor;
  IntensityRanges& ranges = settings.decode.ranges;
  if (!options.target && lacks_range(seen, ranges)) {
    Indices deep = rows;
    std::erase_if(deep, [&](std::size_t row) { return !lacks_range(readings[row].seen, ranges); });
    ranges = widest(ranges, rounded_up(seen));
    set_extractor(data.space, settings);
    extract_rows(select(data.samples, deep), deep, options, data, readings, observer);
  }
  warn_of_unsuited_range(seen, ranges, observer);

  Layers layers;
  std::size_t unmeasured = 0;
  std::set<std::string> lost;  // The classes that lost a sample to no-data, and in the end those that lost all.
  for (const std::size_t row : rows) {
    data.samples[row].content = readings[row].content;
    data.samples[row].fingerprint = readings[row].fingerprint;
    layers = most_unused(layers, readings[row].layers);
    const std::optional<Error>& failure = readings[row].failure;
    if (failure && data.samples[row].point && failure->diagnosis().kind == Diagnosis::NoData) {
      ++unmeasured;
      lost.insert(data.samples[row].label());
    } else if (failure) {
      // All the tiles of one image fail alike.
      const std::string name = data.samples[row].point ? data.samples[row].path : data.samples[row].name();
      if (!data.samples[row].point || data.skipped.empty() || data.skipped.back().path != name)
        data.skipped.push_back({name, failure->what(), failure->advice()});
    }
  }
  if (unmeasured > 0 && unmeasured == rows.size()) throw Error("every labelled pixel is no-data in the picture");
  if (unmeasured > 0) observer.note(fmt::format("left out {} on no-data", count_of(unmeasured, data.noun())));
  warn_of_unused(layers, data.space.extractor->decode, observer);
  if (!options.target) record_image_traits(settings, readings);
  set_extractor(data.space, settings);
  std::erase_if(rows, [&](std::size_t row) { return readings[row].failure.has_value(); });
  keep_rows(data, rows);
  for (const Sample& sample : data.samples) lost.erase(sample.label());
  if (!lost.empty())
    observer.warning({"these classes lie wholly on no-data: " + list_some(std::vector(lost.begin(), lost.end()))});
}

}  // namespace

FeatureSet FeatureOptions::joined_sets() const {
  std::vector<std::string> names;
  names.reserve(sets.size());
  for (const FeatureSet& set : sets) names.push_back(sets.size() == 1 ? set.name : frozen_name(set.name));
  return parse_feature_set(names.empty() ? "rgb" : join(names, "+"));
}

FeatureSpace FeatureOptions::space(Observer& observer) const { return space({}, observer); }

FeatureSpace FeatureOptions::space(std::span<const Sample> samples, Observer& observer) const {
  FeatureSet set = joined_sets();
  ExtractorSettings settings{.decode = {.pages = Pages::Declared}};
  for (const Sample& sample : samples) {
    if (sample.point && sample.region)
      settings.tile = std::max({settings.tile, sample.region->width, sample.region->height});
  }
  settings.decode.named_bands = usual_named_bands(samples, with_options(settings, *this).decode);
  if (!samples.empty() && (set.has_bands() || rgb_bands || settings.tile > 0)) {
    DecodeOptions decoding = with_options(settings, *this).decode;
    decoding.keep = set.has_bands() ? Keep::Bands : Keep::Colours;
    decoding.memory = memory.bytes;
    const Layers layers = usual_layers(samples, decoding);
    if (sets.empty() && (settings.tile == 1 || (settings.tile > 1 && layers.bands > 3)))
      set = parse_feature_set("bands");
    if (set.has_bands() || layers.bands > layers.coloured) settings.bands = layers.bands;
  }
  if (set.has_network()) {
    settings.network = choose_network(network.value_or(kDefaultNetwork), observer);
    // Reducing an image below the network's side would lose what that was raised to see.
    settings.decode.max_side = std::max(settings.decode.max_side, network_side.value_or(settings.network->side));
  }
  settings = with_options(settings, *this);
  if (settings.network && tuning_of(set.name) == Tuning::Always && !network_side && !samples.empty()) {
    DecodeOptions decoding = settings.decode;
    decoding.memory = memory.bytes;
    settings.network->side = side_for_tuning(samples, decoding, settings.network->shape);
  }
  return image_space(set, settings);
}

Features extract_features(Dataset images, const LoadOptions& options, Observer& observer) {
  FeatureOptions asked = options.features;
  asked.memory.bytes = options.memory.bytes;
  Features data{options.target ? *options.target : asked.space(images.samples, observer)};
  if (!data.space.extractor) throw Error("the training data were a table of features, not images");
  require_use_of_options(options.features, data.space);
  if (data.space.extractor->tile == 1 && !has_only_bands(data.space) && !options.target)
    observer.warning({"one pixel has no texture or shape to describe: use `features` bands, or a larger `tile`"});
  if (options.target) require_same_settings(data.space, with_options(*data.space.extractor, options.features));
  set_extractor(data.space, with_options(*data.space.extractor, options.features));
  protect_images(images.samples, options.outputs);
  if (options.shard) data.shard = keep_shard(images, *options.shard);
  require_room(images, data.space, options.memory);

  data.samples = std::move(images.samples);
  mark_independent(data.samples, options);
  data.skipped = std::move(images.skipped);
  data.vectors = {data.samples.size(), data.space.dimensions()};
  extract_all(options, data, observer);
  report_skipped(data.skipped, options.strict, observer);
  return data;
}

}  // namespace svmtool
