#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/features.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/observer.hpp"

// The folder that is being labelled. An image's name is its path inside that folder.
namespace svmtool {

constexpr std::size_t kMaxLabelledImages = 1'000'000;
constexpr std::size_t kMaxLabelledClasses = 1000;

/// An image's place in the random order. It depends on no other image, so the order outlives additions and removals.
std::uint64_t random_rank(std::string_view name, std::uint64_t seed);

/// The names of the images, in the random order.
std::vector<std::string> list_image_names(const LabellingOptions& options, Observer& observer);

/// Like `list_image_names`, but throws unless the folder exists and has images.
std::vector<std::string> require_image_names(const LabellingOptions& options, Observer& observer);

std::string image_path(const std::string& folder, const std::string& name);

/// How the images' features are extracted, and how the rest of the memory is divided.
struct MeasuringPlan {
  LoadOptions loading;
  FeatureSpace space;
  std::size_t cache_bytes = 0;     ///< For the Guesser.
  std::size_t training_bytes = 0;  ///< For the model that is saved.
};

/// Fetches the network, if there is one. Throws unless there is memory for labelling so many `images`.
MeasuringPlan plan_measuring(const LabellingOptions& options, std::size_t images, Observer& observer);

}  // namespace svmtool
