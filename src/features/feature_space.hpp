#pragma once

#include <span>
#include <vector>

#include "image/options.hpp"
#include "nn/settings.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"

namespace svmtool {

/// The settings by which an image becomes a feature vector. Models and feature files store them.
struct ExtractorSettings {
  int bins = kDefaultBins;  ///< Levels for each channel of `rgb`.
  DecodeOptions decode{};
  std::optional<NetworkSettings> network{};  ///< Set if, and only if, the descriptor `network` is used.
  int bands = 0;        ///< The bands that every image must have; 0 for any number. The descriptor `bands` needs it.
  int tile = 0;         ///< The side of the images in training, if they were squares of one size; else 0.
  bool scaled = false;  ///< Whether a scale or an offset was applied to some training image.
};

/// Settings are shared between the copies of a space, so a change replaces them whole.
inline void set_extractor(FeatureSpace& space, const ExtractorSettings& settings) {
  space.extractor = std::make_shared<const ExtractorSettings>(settings);
}

/// `settings`, overridden by whatever is set in `asked`.
ExtractorSettings with_options(ExtractorSettings settings, const FeatureOptions& asked);

/// If `set` has the network, `settings` must too: see `choose_network`.
FeatureSpace image_space(const FeatureSet& set, const ExtractorSettings& settings = {});

FeatureSpace table_space(std::size_t dimensions);

/// The larger of two tile sides if they differ by a tenth at most, and so count as one size; else 0.
int common_tile(int a, int b);

inline bool has_bands(const FeatureSpace& space) {
  return space.extractor && space.extractor->decode.keep == Keep::Bands;
}
inline bool has_only_bands(const FeatureSpace& space) { return has_bands(space) && space.blocks.size() == 1; }

/// Some of the blocks of a wider space.
struct Subspace {
  FeatureSpace space;
  std::vector<std::size_t> offsets;  ///< The column of the wider space at which each block starts.
};

Subspace whole_space(const FeatureSpace& space);

/// Throws if `space` lacks one of the descriptors of `set`.
Subspace select_subspace(const FeatureSpace& space, const FeatureSet& set);

/// A subspace for each of `sets`, or the whole space if there are none.
std::vector<Subspace> select_subspaces(const FeatureSpace& space, std::span<const FeatureSet> sets);

/// The memory that one thread takes to extract features, apart from decoding the image.
std::size_t thread_bytes(const FeatureSpace& space);
/// `thread_bytes`, plus the memory of the network if there is one.
std::size_t extraction_bytes(const FeatureSpace& space);

/// The memory of a network's weights, both as their file has them and as they are packed for the products.
std::size_t network_bytes(const NetworkSettings& network);

inline const char* precision_name(Precision precision) { return precision == Precision::Float ? "float" : "int8"; }

inline const char* pages_name(Pages pages) {
  return pages == Pages::First ? "first" : pages == Pages::Declared ? "declared" : "channels";
}

/// The feature set that is extracted before any tuning: "network" for "tuned", "deep" for "auto", and else `name`.
inline std::string frozen_name(const std::string& name) {
  const Tuning tuning = tuning_of(name);
  return tuning == Tuning::Never ? name : tuning == Tuning::Always ? "network" : "deep";
}

inline bool may_tune(std::span<const Subspace> parts) {
  return std::ranges::any_of(parts, [](const Subspace& part) { return tuning_of(part.space.name) != Tuning::Never; });
}

/// The network of `space`; null if it has none.
inline const NetworkSettings* network_of(const FeatureSpace& space) {
  return space.extractor && space.extractor->network ? &*space.extractor->network : nullptr;
}

}  // namespace svmtool
