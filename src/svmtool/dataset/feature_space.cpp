#include "svmtool/dataset/feature_space.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "svmtool/base/error.hpp"
#include "svmtool/base/text.hpp"

namespace svmtool {

std::vector<std::string> FeatureSpace::block_names() const {
  std::vector<std::string> names;
  names.reserve(blocks.size());
  for (const Block& block : blocks) names.push_back(block.name);
  return names;
}

FeatureSpace image_space(const FeatureSet& set, const Extractor& extractor) {
  return {.name = set.name, .blocks = descriptor_blocks(set.descriptors, extractor.bins), .extractor = extractor};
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
      throw Error(fmt::format("the stored features are {}, without {}", join(space.block_names(), "+"), name),
                  fmt::format("extract them again with --features {}", printable(set.name)));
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
