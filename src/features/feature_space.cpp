#include "features/feature_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "features/descriptors/descriptor.hpp"
#include "svmtool/error.hpp"
#include "svmtool/image.hpp"
#include "svmtool/names.hpp"
#include "svmtool/network.hpp"

namespace svmtool {
namespace {

/// A name for several descriptors. Models store the parts, so a preset may change without breaking them.
struct Preset {
  std::string_view name;
  std::string_view parts;
};

constexpr std::string_view kDeep = "network+hsv+quantiles+lbp+rilbp+coherence+covariance+texture+contours+layout";

constexpr std::array kPresets{
    Preset{"auto", kDeep},
    Preset{"tuned", "network"},
    Preset{"deep", kDeep},
    Preset{"rich", "hsv+quantiles+lbp+rilbp+coherence+covariance+texture+contours+layout"},
};

/// The descriptors that one name stands for.
std::vector<std::string> expand(const std::string& name) {
  for (const Preset& preset : kPresets) {
    if (preset.name == name) return split(preset.parts, '+');
  }
  if (std::ranges::count(feature_names(), name) > 0) return {name};
  throw UsageError(fmt::format("unknown features {}", in_quotes(name)),
                   fmt::format("choose from {}, or join several with +", join(feature_names(), ", ")));
}

constexpr const char* kNoDescriptors = "a feature set has no descriptors: make it with parse_feature_set";

void validate_decoding(const DecodeOptions& options) {
  if (options.max_side < 1 || options.max_pixels < 1)
    throw UsageError("`max_side` and `max_pixels` must be at least 1");
  if (options.rgb_bands &&
      (std::ranges::min(*options.rgb_bands) < 1 || std::ranges::max(*options.rgb_bands) > kMaxBands))
    throw UsageError(fmt::format("`rgb_bands` must be from 1 to {}", kMaxBands));
  for (const std::optional<IntensityRange>& range : {options.ranges.integer, options.ranges.floating}) {
    if (!range || (range->low < range->high && std::isfinite(range->high - range->low))) continue;
    throw UsageError("`range` must be finite, with its low end below its high end");
  }
}

/// `settings` without whatever the descriptors of `set` do not need.
ExtractorSettings narrowed(ExtractorSettings settings, const FeatureSet& set) {
  if (!set.has_network()) settings.network.reset();
  settings.decode.keep = set.has_bands() ? Keep::Bands : Keep::Colours;
  return settings;
}

void add_network_blocks(const std::optional<NetworkSettings>& network, std::vector<Block>& blocks) {
  if (!network) throw UsageError("the descriptor network needs the settings of one");
  validate(*network);
  // The final norm leaves values of about 1, and rounding to 8 bits moves them by a tenth of that.
  const double floor = 0.05 * std::sqrt(static_cast<double>(network->shape.width));
  for (const char* name : kNetworkBlocks) blocks.push_back({name, network->shape.width, floor});
}

}  // namespace

FeatureSet parse_feature_set(std::string_view text) {
  FeatureSet set{std::string(text), {}};
  for (const std::string& name : split(text, '+')) {
    if (name != text && tuning_of(name) != Tuning::Never) {
      throw UsageError(fmt::format("the features {} cannot be joined with others by +", name),
                       "give them alone, or compare several sets by listing them with commas");
    }
    for (const std::string& part : expand(name)) {
      if (std::ranges::find(set.descriptors, part) == set.descriptors.end()) set.descriptors.push_back(part);
    }
  }
  return set;
}

FeatureSet frozen_set(const FeatureSet& set) {
  if (tuning_of(set.name) == Tuning::Always) {
    throw UsageError("the features tuned are learned from the labels, so only training and cross-validation have them",
                     "use `features` deep");
  }
  return {frozen_name(set.name), set.descriptors};
}

std::vector<std::string> feature_names() {
  std::vector<std::string> names;
  for (const Descriptor& descriptor : descriptor_table(kDefaultBins)) names.emplace_back(descriptor.name);
  names.insert(names.end(), {"bands", "filters", "network"});
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  return names;
}

std::size_t FeatureSpace::dimensions() const {
  std::size_t size = 0;
  for (const Block& block : blocks) size += block.size;
  return size;
}

std::vector<std::string> FeatureSpace::descriptors() const {
  std::vector<std::string> names;
  for (const Block& block : blocks) {
    if (block.name == block.descriptor()) names.push_back(block.name);
  }
  return names;
}

bool FeatureSpace::has_network() const { return network_of(*this) != nullptr; }

bool FeatureSpace::has_own_range() const {
  if (!extractor) return false;
  const IntensityRanges& ranges = extractor->decode.ranges;
  return ranges.integer || (ranges.floating && *ranges.floating != IntensityRange{0, 1});
}

ExtractorSettings with_options(ExtractorSettings settings, const FeatureOptions& asked) {
  settings.bins = asked.bins.value_or(settings.bins);
  settings.decode.max_side = asked.max_side.value_or(settings.decode.max_side);
  settings.decode.max_pixels = asked.max_pixels.value_or(settings.decode.max_pixels);
  if (asked.range) settings.decode.ranges = {asked.range, asked.range};
  if (asked.rgb_bands) settings.decode.rgb_bands = asked.rgb_bands;
  settings.decode.pages = asked.pages.value_or(settings.decode.pages);
  if (std::optional<NetworkSettings>& chosen = settings.network) {
    chosen->side = asked.network_side.value_or(chosen->side);
    chosen->precision = asked.precision.value_or(chosen->precision);
  }
  return settings;
}

FeatureSpace image_space(const FeatureSet& set, const ExtractorSettings& settings) {
  if (set.descriptors.empty()) throw UsageError(kNoDescriptors);
  validate_decoding(settings.decode);
  const std::vector<Descriptor> table = descriptor_table(settings.bins);
  FeatureSpace space{.name = set.name};
  for (const std::string& name : set.descriptors) {
    if (name == "network") {
      add_network_blocks(settings.network, space.blocks);
    } else if (name == "filters") {
      throw UsageError("the features filters describe single pixels, and are joined with no others",
                       "give them alone, to cv or train, with `masks` and without `tile`");
    } else if (name == "bands") {
      if (settings.bands < 1 || settings.bands > kMaxBands) throw UsageError("the descriptor bands needs their number");
      space.blocks.push_back({name, bands_size(settings.bands, settings.tile)});
    } else {
      const Descriptor& descriptor = find_descriptor(table, name);
      space.blocks.push_back({name, descriptor.size, descriptor.spread_floor});
    }
  }
  set_extractor(space, narrowed(settings, set));
  return space;
}

int common_tile(int a, int b) { return 10 * std::min(a, b) >= 9 * std::max(a, b) ? std::max(a, b) : 0; }

FeatureSpace table_space(std::size_t dimensions) { return {.name = "table", .blocks = {{"table", dimensions}}}; }

std::size_t thread_bytes(const FeatureSpace& space) {
  const std::size_t planes = space.name == "rgb" || !space.extractor ? kMebibyte : 8 * kMebibyte;
  const NetworkSettings* network = network_of(space);
  if (network == nullptr) return planes;
  const std::size_t tokens = network->grid_area();
  return planes + sizeof(float) * tokens * (2 * tokens + 2 * network->shape.hidden + 10 * network->shape.width);
}

std::size_t extraction_bytes(const FeatureSpace& space) {
  const NetworkSettings* network = network_of(space);
  return thread_bytes(space) + (network == nullptr ? 0 : network_bytes(*network));
}

std::size_t network_bytes(const NetworkSettings& network) {
  return network.shape.weight_count() * (network.precision == Precision::Float ? 9 : 6);
}

Subspace whole_space(const FeatureSpace& space) {
  Subspace whole{space};
  std::size_t offset = 0;
  for (const Block& block : space.blocks) {
    whole.offsets.push_back(offset);
    offset += block.size;
  }
  return whole;
}

Subspace select_subspace(const FeatureSpace& space, const FeatureSet& set) {
  if (set.descriptors.empty()) throw UsageError(kNoDescriptors);
  const std::vector<std::size_t> offsets = whole_space(space).offsets;
  Subspace part{{.name = set.name}};
  for (const std::string& name : set.descriptors) {
    if (std::ranges::count(space.blocks, name, &Block::name) == 0) {
      throw Error(fmt::format("the stored features are {}, without {}", join(space.descriptors(), "+"), name), "",
                  {Diagnosis::OtherSettings, printable(set.name), "features"});
    }
    for (std::size_t b = 0; b < offsets.size(); ++b) {
      if (space.blocks[b].descriptor() != name) continue;
      part.space.blocks.push_back(space.blocks[b]);
      part.offsets.push_back(offsets[b]);
    }
  }
  if (space.extractor) set_extractor(part.space, narrowed(*space.extractor, set));
  return part;
}

std::vector<Subspace> select_subspaces(const FeatureSpace& space, std::span<const FeatureSet> sets) {
  std::vector<Subspace> parts;
  for (const FeatureSet& set : sets) parts.push_back(select_subspace(space, set));
  if (parts.empty()) parts.push_back(whole_space(space));
  return parts;
}

}  // namespace svmtool
