#pragma once

#include <span>
#include <string>
#include <vector>

#include "features/feature_space.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/image.hpp"
#include "svmtool/observer.hpp"

// Checks on a list of images, whether they become features or patches.
namespace svmtool {

/// The result of reading one sample.
struct Reading {
  std::optional<Error> failure;  ///< Its cause leaves out the sample's name.
  std::uint64_t content = 0;     ///< See `Sample`.
  IntensityRanges seen;          ///< The extremes of an image deeper than 8 bits.
  cv::Size size{};               ///< The size of the upright image, before it was reduced.
  Layers layers{};
  std::optional<Fingerprint> fingerprint{};
};

/// The options of one pass over images.
struct PassOptions : ExtractorOptions {
  PassOptions(const ExtractorOptions& options = {}) : ExtractorOptions(options) {}

  bool fingerprints = false;  ///< Whether each `Reading` must have one. Prediction needs none.
  /// Whether each `VectorBatch` must have its tokens. The cache has none, so the network then always runs.
  bool tokens = false;
  /// A deep image for which the settings have no intensity range is measured on the full range of its sample type. If
  /// this is set, only its extremes are noted instead: the caller will fit a range, and ask again.
  bool defer_unranged = false;
};

/// The extreme values and the unused layers of all the images that were read.
struct ImageSurvey {
  IntensityRanges seen;
  Layers layers;

  void add(const Reading& reading);
  /// Warns of values that did not suit `decoding`, and of the bands and pages that it left unread.
  void warn(const DecodeOptions& decoding, Observer& observer) const;
};

/// Throws if one of the files `outputs` is among `samples`.
void protect_images(std::span<const Sample> samples, std::span<const std::string> outputs);

/// The intensity ranges that the deep images among `samples` share. It reads them all, unless a few probes are of
/// 8 bits. If the images use a narrow part of their depth, that part gets a third of the 256 levels, so that faint
/// defects are not rounded away.
IntensityRanges fit_ranges(std::span<const Sample> samples, const DecodeOptions& options, Observer& observer);

/// The layers that are commonest among a few of `samples`. Throws if none of those can be read.
Layers usual_layers(std::span<const Sample> samples, DecodeOptions options);

/// The side at which a tuned network sees these images: their median side, kept between two thirds of the frozen
/// network's side and all of it. Time grows with the side squared, and a tuned network sees detail without enlargement.
int side_for_tuning(std::span<const Sample> samples, const DecodeOptions& options, const NetworkShape& shape);

/// The bands of the first of a few of `samples` that names them. They are in colour if any of those few is.
NamedBands usual_named_bands(std::span<const Sample> samples, const DecodeOptions& options);

/// Throws an Error if an image has another number of bands than `settings`, or is larger than their `tile` of 1.
void require_suitable(const Reading& reading, const ExtractorSettings& settings);

/// Throws a UsageError if `asked` has settings for a descriptor that `space` lacks.
void require_use_of_options(const FeatureOptions& asked, const FeatureSpace& space);

/// Throws the failure of the image that lacked most memory, if any did. Skipping it would make the result depend on
/// the machine.
void require_room_for_all(std::span<const Sample> samples, std::span<const Reading> readings);

/// Warns of each skipped file or, if there are many, of a few and the commonest cause. If `strict`, it then throws.
void report_skipped(std::span<const Skipped> skipped, bool strict, Observer& observer);

/// Reads again the images that have no fingerprint, as those of older feature files. Warns of any that are gone.
void add_missing_fingerprints(std::span<Sample> samples, const DecodeOptions& options, Observer& observer);

/// Gives each sample its content and fingerprint, moves those whose reading failed to `skipped`, and reports them. Also
/// warns as `ImageSurvey::warn` does.
void keep_readable(Dataset& images, std::span<const Reading> readings, const DecodeOptions& decoding, bool strict,
                   Observer& observer);

}  // namespace svmtool
