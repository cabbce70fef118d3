#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/image.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/network.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/resources.hpp"

// An Extractor turns images into feature vectors. A vector is a row of blocks, each measured by one descriptor, such
// as a colour histogram. Training, prediction and every command get their features from here.
namespace svmtool {

constexpr int kDefaultBins = 4;
constexpr int kMinBins = 2;
constexpr int kMaxBins = 16;

/// Whether training adapts the network to the images. Until then, features are those of the frozen network.
enum class Tuning {
  Never,
  Always,     ///< The set "tuned".
  IfItHelps,  ///< The set "auto": "tuned" if that does better on held-out training images, and otherwise "deep".
};

/// What the name of a feature set asks of training.
inline Tuning tuning_of(std::string_view name) {
  return name == "tuned" ? Tuning::Always : name == "auto" ? Tuning::IfItHelps : Tuning::Never;
}

/// A choice of descriptors.
struct FeatureSet {
  std::string name;                      ///< As the user wrote it: "rgb", "hsv+lbp", "rich".
  std::vector<std::string> descriptors;  ///< With presets expanded, each descriptor once.

  [[nodiscard]] bool has_network() const { return std::ranges::count(descriptors, "network") > 0; }
  [[nodiscard]] bool has_bands() const { return std::ranges::count(descriptors, "bands") > 0; }
};

/// Reads descriptors and presets joined by '+', or "tuned" or "auto" alone. Throws a UsageError that lists the known
/// names.
SVMTOOL_API FeatureSet parse_feature_set(std::string_view text);

/// The set for work that trains no model, and so tunes nothing: "auto" becomes "deep". Throws a UsageError on "tuned".
SVMTOOL_API FeatureSet frozen_set(const FeatureSet& set);

/// Every name that `parse_feature_set` takes: the descriptors, then the presets.
SVMTOOL_API std::vector<std::string> feature_names();

/// How an image becomes a feature vector. Only the library itself looks inside.
struct ExtractorSettings;
class VectorExtractor;

/// Consecutive columns of a feature vector that are weighted as one. Most descriptors fill a single block.
struct Block {
  std::string name;  ///< The descriptor's name. Its later blocks add a suffix, as in "network.early".
  std::size_t size = 0;
  /// The least root-mean-square pair distance that the block is divided by when it is weighed against others.
  /// Without it, a nearly constant block would be amplified into loud noise.
  double spread_floor = 0;

  [[nodiscard]] std::string descriptor() const { return name.substr(0, name.find('.')); }

  bool operator==(const Block&) const = default;
};

/// What the columns of a feature matrix mean.
struct SVMTOOL_API FeatureSpace {
  std::string name;                                      ///< "rgb", "rich"; "table" for data that are not images.
  std::vector<Block> blocks{};                           ///< A table is a single block.
  std::shared_ptr<const ExtractorSettings> extractor{};  ///< Null unless the space is one of images.
  std::vector<std::string> columns{};                    ///< A table's column names, if it has any.
  std::optional<std::size_t> first_index{};              ///< For libsvm text: the index of the first column, 0 or 1.

  [[nodiscard]] std::size_t dimensions() const;
  [[nodiscard]] std::vector<std::string> descriptors() const;
  [[nodiscard]] bool has_network() const;
  /// Whether deep pixels are scaled by another range than that of floats from 0 to 1.
  [[nodiscard]] bool has_own_range() const;
};

/// Choices of one run, which change no feature's value.
struct ExtractorOptions {
  std::optional<std::uint64_t> max_pixels{};  ///< Takes the place of the space's own limit.
  /// A folder or a name on the hub. Where the network is settled already, this says only where its weights are now.
  std::optional<std::string> network{};
  /// The network's features of image files are kept in $XDG_CACHE_HOME/svmtool, up to this many bytes. 0 for no cache.
  std::size_t cache_bytes = std::size_t{2} << 30U;
  /// The memory that is not `held` is for the network and the images. An image that would take more fails, and the
  /// others wait their turn to keep within it together.
  FeatureBudget memory{};
};

/// The features of consecutive samples.
struct Batch {
  std::size_t first = 0;                       ///< The position of its first sample.
  Matrix<float> vectors;                       ///< The unweighted features. The row of a failed sample is zero.
  std::vector<std::optional<Error>> failures;  ///< For each sample, why it has no features. The cause omits its name.
};

/// Measures images. It is safe to use from several threads. It loads its network on first need, and copies share that.
class SVMTOOL_API Extractor {
 public:
  /// `space` is a model's, or comes from `FeatureOptions::space`. If it is a table's, every sample fails.
  explicit Extractor(FeatureSpace space, const ExtractorOptions& options = {});

  /// Reads `samples` on all cores, and hands their features to `take` a batch at a time, in order, on the calling
  /// thread. So memory does not grow with their number. A sample's features do not depend on the others.
  void extract(std::span<const Sample> samples, const std::function<void(Batch&)>& take,
               Observer& observer = Observer::none()) const;

 private:
  std::shared_ptr<const VectorExtractor> implementation_;
};

}  // namespace svmtool
