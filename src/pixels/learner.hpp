#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "pixels/scorer.hpp"
#include "pixels/windows.hpp"

// Fits a PixelScorer to targets that a task lays over the marked images.
namespace svmtool {

/// The most patches that the network sees in training.
constexpr std::size_t kMaxTrainingTokens = 48'000;
constexpr std::size_t kMaxPatchLandmarks = 2048;

/// How much work goes into a model. The defaults are those of training.
struct Effort {
  std::size_t pixels = 40'000;  ///< How many pixels are drawn to train the pixel machine.
  std::size_t landmarks = 384;  ///< The pixel machine's landmarks, whose number decides the time to map.
  double area = 32e6;           ///< The most pixels that are read.
  std::size_t folds = 5;        ///< With 1, nothing is held out, and no setting is searched.
};

/// What is to be learned in one window.
struct WindowTargets {
  /// Pixels are drawn and weighted by stratum, of which there are up to two for each output. -1 where nothing is known.
  cv::Mat_<std::int16_t> strata;
  cv::Mat_<std::uint8_t> folds;
  /// The targets of each output. If there are none, the targets are one-hot: output `stratum % outputs` is 1.
  std::vector<Plane> planes{};

  /// The strata are the runs' labels. `fold_of` has the fold of each unit.
  static WindowTargets of_runs(const MarkedImage& image, const cv::Rect& area, std::span<const std::size_t> fold_of);
  [[nodiscard]] Plane plane(std::size_t output, std::size_t outputs) const;
};

struct PixelProblem {
  const MarkedImages& data;
  std::vector<Window> windows;
  std::size_t folds = 1;
  /// Gives the targets of any window. It is called from several threads.
  std::function<WindowTargets(const Window&)> targets{};
  /// The whole weight of each stratum, from their sizes. If this is unset, each pixel weighs the same.
  std::function<std::vector<double>(std::span<const std::size_t>)> weigh{};
  Indices scales{kFilterScales.size()};  ///< The numbers of scales to choose from. With patches, there is just one.
  bool with_patches = false;

  [[nodiscard]] std::size_t outputs() const { return data.classes.names.size(); }
};

struct DrawnPixel {
  std::size_t image = 0;
  cv::Point pixel;
  std::size_t stratum = 0;
  float weight = 1;
};

struct PixelFit {
  PixelScorer scorer;
  std::vector<PixelScorer> without;  ///< For each fold, a scorer that has not seen it, if there are several.
  std::vector<DrawnPixel> drawn;
  Plane held_out;  ///< A row for each drawn pixel: its scores from the scorer `without` its fold.
};

/// Errors name the image that they are about.
PixelFit fit_pixels(const PixelProblem& problem, PixelReader& reader, const Effort& effort, std::uint64_t seed);

/// What `fit_pixels` holds at the default Effort, beside the reader's windows.
std::size_t fitting_bytes(const PixelView& view, std::size_t outputs);

/// The first step of `fit_pixels` with patches: a patch machine without each fold, and then one from all folds.
using PatchMachines = std::vector<std::shared_ptr<const LandmarkMachine>>;
PatchMachines fit_patch_machines(const PixelProblem& problem, PixelReader& reader, std::uint64_t seed);

}  // namespace svmtool
