#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/image.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/network.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/vectors.hpp"

// Features are samples with their vectors. They come from images, or from a file that holds the numbers already.
namespace svmtool {

/// Where features mix the network with other descriptors, the usual share of the squared distance for those others.
constexpr double kUsualMix = 0.3;

/// Samples with their unweighted feature vectors: what training, evaluation and audits take.
struct SVMTOOL_API Features {
  FeatureSpace space;
  std::vector<Sample> samples{};
  Vectors vectors{};  ///< samples x dimensions
  std::vector<Skipped> skipped{};
  std::optional<Shard> shard{};
  std::string source{};         ///< The paths that were read, for reports to name.
  std::string target_column{};  ///< The column of a table that gave a regression its numbers, unless it is named label.

  /// Whether the samples are tiles around labelled pixels.
  [[nodiscard]] bool has_regions() const { return space.extractor && !samples.empty() && samples.front().point; }

  /// "image", "pixel", "tile" or "sample", for messages.
  [[nodiscard]] const char* noun() const;

  /// A copy with the samples at `rows` alone, such as a test set.
  [[nodiscard]] Features subset(std::span<const std::size_t> rows) const;

  /// Throws unless each sample has a row of finite values that fits the space. Whatever takes Features checks this.
  void validate() const;
};

/// What is asked of the features. Whatever is unset has its default, or the value stored in a feature file.
struct SVMTOOL_API FeatureOptions : ExtractorOptions {
  std::vector<FeatureSet> sets;  ///< The features get every descriptor that some set has; `rgb` if there are none.
  std::optional<int> bins;
  std::optional<int> max_side;
  std::optional<IntensityRange> range;  ///< By default, deep images share a range that is fitted to them all.

  std::optional<int> network_side;
  std::optional<Precision> precision;

  std::optional<std::array<int, 3>> rgb_bands{};
  std::optional<Pages> pages{};  ///< By default, as each file declares.

  /// One set with the descriptors of all `sets`.
  [[nodiscard]] FeatureSet joined_sets() const;
  /// The feature space that these options ask for. Fetches the network, if there is one.
  [[nodiscard]] FeatureSpace space(Observer& observer = Observer::none()) const;
  /// The space for these images, a few of which are read if it depends on their bands. Without `sets`, labelled pixels
  /// and tiles of more than three bands get `bands`.
  [[nodiscard]] FeatureSpace space(std::span<const Sample> samples, Observer& observer = Observer::none()) const;
};

struct LoadOptions : ReadOptions {
  FeatureOptions features;  ///< Its `memory` is not used: the budget of `ReadOptions` covers all of the loading.
  std::optional<FeatureSpace> target;  ///< A model's space, which takes the place of `features.sets`.
  bool strict = false;                 ///< An unreadable image is an error, and not a warning.
  std::optional<Shard> shard;
  std::vector<std::string> outputs;  ///< Files that will be written, and so must not be among the images.
  /// Where several paths hold one image, or copies of it, only the last of them counts. The names of columns are then
  /// those of the first path, and the others may lack them.
  bool later_wins = false;
};

/// The features of `images`. Those that cannot be read move to `skipped`.
SVMTOOL_API Features extract_features(Dataset images, const LoadOptions& options = {},
                                      Observer& observer = Observer::none());

/// The features of DATA in any of its forms: a table of features, libsvm text, a .npy matrix, or several folders,
/// label sheets or .features files. It tells the observer what it has read.
SVMTOOL_API Features load_features(const std::vector<std::string>& paths, const LoadOptions& options = {},
                                   Observer& observer = Observer::none());

/// Features that you have measured yourself, a row for each sample. Throws on a value that is not finite.
SVMTOOL_API Features table_features(std::vector<Sample> samples, Vectors vectors);

/// Writes the format that the name asks for: .features, or for other tools .csv, .tsv, .libsvm or .npy. In those, the
/// blocks of several descriptors are weighted, with weights fitted on `data`.
SVMTOOL_API void save_features(const Features& data, const std::string& path, Observer& observer = Observer::none());

/// The files that `save_features` makes for `path`: a .npy matrix has a table of labels beside it. Throws a UsageError
/// if the name asks for no format.
SVMTOOL_API std::vector<std::string> feature_file_paths(const std::string& path);

/// Loads DATA, keeps the descriptors of `options.features.sets`, and saves them. What would make the saving fail is
/// checked first. Returns the features, unweighted.
SVMTOOL_API Features extract_to_file(const std::vector<std::string>& paths, const std::string& output,
                                     LoadOptions options = {}, Observer& observer = Observer::none());

}  // namespace svmtool
