#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"

// Learning from good parts alone, in order to find defects that nobody has seen yet. The model remembers what patches
// of good images look like to the network, and flags an image that has patches unlike any of them. It is a Model
// like any other: `predict` gives each image a `Finding`, and `evaluate` scores it. docs/inspection.md has the
// method.
namespace svmtool {

/// The default length of an image's shorter side, in the network's patches.
constexpr int kGoodPartsPatches = 28;

struct SVMTOOL_API GoodPartsOptions {
  double false_alarms = 0.05;  ///< The share of unseen good images that may be called defective.
  std::uint64_t seed = 0;
  /// The network, how images are read, and the memory at hand. Here `network_side` is the length of an image's
  /// shorter side, and there are no descriptors to choose.
  LoadOptions loading{};
  /// Where the images have several labels, or come from several sub-folders: those that are good. A name may have the
  /// wildcards * and ?. If none is given, the images must show that all are alike.
  std::vector<std::string> good{};

  /// Throws a UsageError.
  void validate() const;
};

struct TrainedOnGoodParts {
  Model model;
  Dataset images;  ///< Those that were read, and those that could not be.
  /// Each image's score while the images of its part were held out of the memory. 1 is the threshold.
  std::vector<double> scores;
  /// The images that look defective themselves, the worst first. They are in neither the memory nor the threshold.
  Indices suspects;
  std::string kept_together{};  ///< Which images were counted as one part, in words. Empty if none were.
};

/// Lists a folder at every depth, or its train/good if it has that; or a table of `path` and perhaps `group`. An
/// image's label is the sub-folder that it lies in. Give `options.classes` the names of the good ones, if they are
/// known.
SVMTOOL_API Dataset read_good_parts(const std::string& path, const ReadOptions& options = {},
                                    Observer& observer = Observer::none());

/// Related images count as one part. Throws if some label seems to hold defects: see `GoodPartsOptions::good`.
SVMTOOL_API TrainedOnGoodParts train_on_good_parts(Dataset images, const GoodPartsOptions& options = {},
                                                   Observer& observer = Observer::none());

/// What the training did, for a terminal.
SVMTOOL_API std::string report(const TrainedOnGoodParts& trained);

}  // namespace svmtool
