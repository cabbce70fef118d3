#include "features/feature_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "features/descriptors/descriptor.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// A name for several descriptors. Models store the parts, so a preset may change without breaking them.
struct Preset {
  std::string_view name;
  std::string_view parts;
};

constexpr std::array kPresets{
    Preset{"rich", "hsv+quantiles+lbp+rilbp+coherence+covariance+texture+contours+layout"},
};

/// The descriptors that one name stands for.
std::vector<std::string> expand(const std::string& name) {
  for (const Preset& preset : kPresets) {
    if (preset.name == name) return split(preset.parts, '+');
  }
  for (const Descriptor& descriptor : descriptor_table(kDefaultBins)) {
    if (descriptor.name == name) return {name};
  }
  throw UsageError(fmt::format("unknown features {}", in_quotes(name)),
                   fmt::format("choose from {}, or join several with +", join(feature_names(), ", ")));
}

}  // namespace

FeatureSet parse_feature_set(std::string_view text) {
  FeatureSet set{std::string(text), {}};
  for (const std::string& name : split(text, '+')) {
    for (const std::string& part : expand(name)) {
      if (std::ranges::find(set.descriptors, part) == set.descriptors.end()) set.descriptors.push_back(part);
    }
  }
  return set;
}

std::vector<std::string> feature_names() {
  std::vector<std::string> names;
  for (const Descriptor& descriptor : descriptor_table(kDefaultBins)) names.emplace_back(descriptor.name);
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
  names.reserve(blocks.size());
  for (const Block& block : blocks) names.push_back(block.name);
  return names;
}

FeatureSpace image_space(const FeatureSet& set, const ExtractorSettings& settings) {
  const std::vector<Descriptor> table = descriptor_table(settings.bins);
  FeatureSpace space{.name = set.name, .extractor = settings};
  for (const std::string& name : set.descriptors) {
    const Descriptor& descriptor = find_descriptor(table, name);
    space.blocks.push_back({name, descriptor.size, descriptor.spread_floor});
  }
  return space;
}

FeatureSpace table_space(std::size_t dimensions) { return {.name = "table", .blocks = {{"table", dimensions}}}; }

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
  const std::vector<std::size_t> offsets = whole_space(space).offsets;
  Subspace part{{.name = set.name, .extractor = space.extractor}};
  for (const std::string& name : set.descriptors) {
    const auto block = std::ranges::find(space.blocks, name, &Block::name);
    if (block == space.blocks.end()) {
      throw Error(fmt::format("the stored features are {}, without {}", join(space.descriptors(), "+"), name), "",
                  {Diagnosis::OtherSettings, printable(set.name), "features"});
    }
    part.space.blocks.push_back(*block);
    part.offsets.push_back(offsets[block - space.blocks.begin()]);
  }
  return part;
}

std::vector<Subspace> select_subspaces(const FeatureSpace& space, std::span<const FeatureSet> sets) {
  std::vector<Subspace> parts;
  for (const FeatureSet& set : sets) parts.push_back(select_subspace(space, set));
  if (parts.empty()) parts.push_back(whole_space(space));
  return parts;
}

}  // namespace svmtool
