#include "svmtool/features/feature_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "svmtool/base/error.hpp"
#include "svmtool/base/text.hpp"
#include "svmtool/features/descriptor.hpp"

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

std::vector<Block> descriptor_blocks(std::span<const std::string> descriptors, int bins) {
  const std::vector<Descriptor> table = descriptor_table(bins);
  std::vector<Block> blocks;
  blocks.reserve(descriptors.size());
  for (const std::string& name : descriptors) {
    const Descriptor& descriptor = find_descriptor(table, name);
    blocks.push_back({name, descriptor.size, descriptor.spread_floor});
  }
  return blocks;
}

std::vector<std::string> feature_names() {
  std::vector<std::string> names;
  for (const Descriptor& descriptor : descriptor_table(kDefaultBins)) names.emplace_back(descriptor.name);
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  return names;
}

std::size_t total_size(std::span<const Block> blocks) {
  std::size_t size = 0;
  for (const Block& block : blocks) size += block.size;
  return size;
}

}  // namespace svmtool
