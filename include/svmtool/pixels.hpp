#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/output.hpp"

// Learning from marks on a few images. Masks or strokes give a segmentation, which has a class for every pixel. Dots
// give a model that finds and counts objects. Either is a Model like any other: `predict` gives each image a `Tally`,
// and `draw_map` writes a segmentation as a file. docs/pixels.md has the method.
namespace svmtool {

struct PixelOptions {
  /// `regions.masks` names the marks, and `regions.dots` says that they are dots. The features are "filters", which is
  /// the default, or "deep", which adds the network's patches. "auto" means "deep".
  LoadOptions loading{};
  bool balanced = false;  ///< Treat all classes of a segmentation as equally important, whatever their areas.
  std::uint64_t seed = 0;
};

/// Whether `set` is one of the features that describe pixels.
inline bool describes_pixels(const FeatureSet& set) {
  return set.name == "filters" || set.name == "deep" || set.name == "auto";
}

struct TrainedOnPixels {
  Model model;
  /// The share of wrong pixels, or 1 - F1 for objects, on marks that were held out while the settings were chosen.
  double validation_error = 0;
};

/// `paths` are images, or folders of them.
SVMTOOL_API TrainedOnPixels train_on_pixels(const std::vector<std::string>& paths, const PixelOptions& options,
                                            Observer& observer = Observer::none());

/// The test of one model, or of one set of features, on every marked pixel.
struct PixelScore {
  std::string features;
  double error = 0;                  ///< The share of wrong pixels, or 1 - F1 for objects.
  std::optional<Interval> interval;  ///< The error's 95 % interval. An image, region or block is one observation.
  /// "mean_iou" and "balanced_accuracy" for a segmentation; "f1", "precision", "recall" and "mae" for objects.
  std::map<std::string, double> figures;
};

struct PixelStudy;

struct PixelEvaluation {
  std::vector<PixelScore> rows;
  std::size_t best = 0;                       ///< In cross-validation, the row with the least validation error.
  std::shared_ptr<const PixelStudy> study{};  ///< What `report` works from.
};

/// A row for each set of features. Folds hold out whole images, or where those are too few, whole regions or blocks.
SVMTOOL_API PixelEvaluation cross_validate_pixels(const std::vector<std::string>& paths, const PixelOptions& options,
                                                  std::size_t folds = 3, std::size_t repeats = 1,
                                                  Observer& observer = Observer::none());

/// A row for each of `models`: one, or two to compare. With `unseen_only`, the marks that any of them was trained on
/// are left out. The marks are read as the first model's were, unless `loading` says otherwise.
SVMTOOL_API PixelEvaluation evaluate_pixels(const std::vector<Model>& models, const std::vector<std::string>& paths,
                                            LoadOptions loading, bool unseen_only = true,
                                            Observer& observer = Observer::none());

/// The class of each pixel of `image`, as 32-bit positions in `model.classes()`. A pixel that is no-data gets -1.
SVMTOOL_API cv::Mat segment(const Model& model, const Sample& image, const ExtractorOptions& options = {},
                            Observer& observer = Observer::none());

/// What the training did, for a terminal.
SVMTOOL_API std::string report(const TrainedOnPixels& trained);

/// Takes any format but Svg.
SVMTOOL_API std::string report(const PixelEvaluation& evaluation, Format format);

/// Each plot of the page as an SVG file, and its numbers as a CSV file. Their paths are bare names.
SVMTOOL_API std::vector<Output> figure_files(const PixelEvaluation& evaluation);

}  // namespace svmtool
