#include <cmath>
#include <map>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <tuple>

#include "base/statistics.hpp"
#include "platform/files.hpp"
#include "tasks/classes/calibration.hpp"
#include "tasks/segmentation/head.hpp"
#include "tasks/segmentation/task.hpp"

// Whole masks are learned as they are. Strokes show neither the borders between classes nor how common each is. So a
// first model, from the strokes alone, fills in the pixels around them, and the final model learns from both.
namespace svmtool {
namespace {

/// The held-out scores of a drawn pixel, with `offsets` added.
std::vector<double> shifted_scores(const PixelFit& fit, std::size_t i, std::span<const double> offsets) {
  std::vector<double> scores(offsets.begin(), offsets.end());
  for (std::size_t c = 0; c < scores.size(); ++c) scores[c] += fit.held_out[static_cast<int>(i)][c];
  return scores;
}

/// Least squares gives too little ground to a class that is thin or rare. These offsets to the scores bring each class
/// to within a twentieth of its true area among the held-out pixels, as far as a moderate shift can.
std::vector<double> offsets_for_areas(const PixelFit& fit, std::size_t classes) {
  constexpr double kSlack = 0.05;
  constexpr double kMaxShift = 0.25;
  constexpr int kSteps = 50;
  std::vector<double> offsets(classes);
  for (int step = 0; step < kSteps; ++step) {
    std::vector<double> truth(classes);
    std::vector<double> given(classes);
    for (std::size_t i = 0; i < fit.drawn.size(); ++i) {
      truth[fit.drawn[i].stratum] += fit.drawn[i].weight;
      given[argmax(shifted_scores(fit, i, offsets))] += fit.drawn[i].weight;
    }
    const std::vector<double> before = offsets;
    for (std::size_t c = 0; c < classes; ++c) {
      const double lack = truth[c] - given[c];
      if (std::abs(lack) > kSlack * truth[c]) offsets[c] += std::copysign(kMaxShift / kSteps, lack);
    }
    if (offsets == before) break;
  }
  return offsets;
}

struct Calibrated {
  double sharpness = 1;
  double error = 0;
  std::vector<std::string> unfound{};
};

/// The sharpness that makes the held-out marks most likely, and the share of them that is wrong.
Calibrated calibrated(const PixelFit& fit, std::span<const double> offsets, std::vector<std::string> classes) {
  constexpr std::size_t kEnough = 5000;
  const auto slope_of_loss = [&](double octaves) {
    double slope = 0;
    for (std::size_t i = 0; i < fit.drawn.size(); i += fit.drawn.size() / kEnough + 1) {
      const std::vector<double> scores = shifted_scores(fit, i, offsets);
      const std::vector<double> chances = softmax(scores, 4 * std::exp2(octaves));
      slope += fit.drawn[i].weight *
               (std::inner_product(chances.begin(), chances.end(), scores.begin(), 0.0) - scores[fit.drawn[i].stratum]);
    }
    return slope;
  };
  double wrong = 0;
  double all = 0;
  for (std::size_t i = 0; i < fit.drawn.size(); ++i) {
    all += fit.drawn[i].weight;
    if (argmax(shifted_scores(fit, i, offsets)) != fit.drawn[i].stratum) {
      wrong += fit.drawn[i].weight;
    } else {
      classes[fit.drawn[i].stratum].clear();
    }
  }
  std::erase(classes, "");
  // Marks that are never mistaken, as strokes may be, would drive the sharpness to infinity, so it is kept in 2 to 8.
  return {4 * std::exp2(root_of(slope_of_loss, 1, 8)), wrong / all, std::move(classes)};
}

bool are_strokes(const MarkedImages& data, std::span<const Window> windows) {
  double marked = 0;
  double around = 0;
  for (const Window& window : windows) {
    const MarkedImage& image = data.images[window.image];
    image.for_each_run(window.area, [&](const MarkedRun& run) { marked += run.end - run.first; });
    around += square_around(window.area, image.size).area();
  }
  return marked < around / 2;
}

/// The classes that a first model gives to all pixels of the squares that have strokes.
class PseudoLabels {
 public:
  PseudoLabels(const PixelTask::FoldedMarks& marks, std::span<const Window> squares, const PixelScorer& scorer,
               PixelReader& reader)
      : marks_(marks) {
    // Smoothing takes out the specks, which a second model would otherwise learn.
    constexpr double kSmoothing = 1.5;
    const auto smoothed_classes = [&](WindowScores scores) {
      for (Plane& plane : scores.planes) cv::GaussianBlur(plane, plane, {}, kSmoothing);
      return best_classes(scores);
    };
    const auto areas = areas_by_image(squares, marks.data.images.size());
    Progress progress(reader.observer(), "filling in around the marks", squares.size());
    for (std::size_t i = 0; i < areas.size(); ++i) {
      const auto keep = [&](const cv::Rect& square, const ClassPlane& labels) {
        labels_[{i, square.x, square.y}] = labels;
        progress.advance();
      };
      const Sample& image = marks.data.images[i].sample;
      naming_file(image.name(), [&] { scorer.sweep(reader, image, areas[i], {.margin = 4}, smoothed_classes, keep); });
    }
  }

  /// A marked pixel's stratum is its class, and those of the filled pixels follow.
  [[nodiscard]] WindowTargets targets(const Window& window) const {
    const cv::Rect& area = window.area;
    WindowTargets all = WindowTargets::of_runs(marks_.data.images[window.image], area, marks_.fold_of);
    for (int top = area.y - area.y % kWindowSide; top < area.br().y; top += kWindowSide) {
      for (int left = area.x - area.x % kWindowSide; left < area.br().x; left += kWindowSide) {
        const auto square = labels_.find({window.image, left, top});
        if (square != labels_.end()) fill(window, square->second, {left, top}, all);
      }
    }
    return all;
  }

 private:
  void fill(const Window& window, const ClassPlane& labels, cv::Point corner, WindowTargets& all) const {
    constexpr int kBlock = 64;
    const std::size_t own_fold = marks_.fold_of[marks_.data.images[window.image].runs.front().unit];
    const bool by_image = marks_.units.are_whole_images();
    const cv::Rect shared = cv::Rect(corner, labels.size()) & window.area;
    for (int y = shared.y; y < shared.br().y; ++y) {
      for (int x = shared.x; x < shared.br().x; ++x) {
        const cv::Point at = cv::Point(x, y) - window.area.tl();
        const std::int16_t label = labels(cv::Point(x, y) - corner);
        if (all.strata(at) >= 0 || label < 0) continue;
        all.strata(at) = static_cast<std::int16_t>(marks_.data.classes.names.size() + label);
        all.folds(at) = static_cast<std::uint8_t>(by_image ? own_fold : (x / kBlock + 2 * (y / kBlock)) % marks_.folds);
      }
    }
  }

  const PixelTask::FoldedMarks& marks_;
  std::map<std::tuple<std::size_t, int, int>, ClassPlane> labels_;
};

/// A class weighs as its area does, or all the same if `balanced`. Its marks get at least a third of that, so that a
/// stroke which corrects the model is not drowned by pseudo-labels.
std::vector<double> stratum_weights(std::span<const std::size_t> sizes, bool balanced) {
  const std::size_t classes = sizes.size() / 2;
  std::vector<double> weights(sizes.size());
  for (std::size_t c = 0; c < classes; ++c) {
    const std::size_t area = sizes[c] + sizes[classes + c];
    const double whole = static_cast<double>(balanced ? std::min<std::size_t>(area, 1) : area);
    weights[c] = sizes[c] == 0 ? 0 : whole * std::max(1.0 / 3, share(sizes[c], area));
    weights[classes + c] = whole - weights[c];
  }
  return weights;
}

bool has_spectrum(const PixelReader& reader) { return reader.view().channels.projection.rows() > 3; }

/// Learns again, from the strokes of `problem` and from what `first` makes of the pixels around them.
PixelScorer fit_with_pseudo_labels(PixelProblem problem, const PixelScorer& first, const PixelTask::FoldedMarks& marks,
                                   PixelReader& reader, const PixelTask::Options& options) {
  constexpr double kFilledPixels = 2e6;
  std::vector<Window> squares = problem.windows;
  for (Window& square : squares) square.area = square_around(square.area, marks.data.images[square.image].size);
  if (options.with_patches) {
    problem.windows = squares =
        first_windows_for_network(squares, marks.data, reader.view().cell, kMaxTrainingTokens / 2);
  } else {
    squares = first_windows(squares, kFilledPixels);
    std::ranges::copy(squares, problem.windows.begin());
  }
  const PseudoLabels pseudo_labels(marks, squares, first, reader);
  problem.targets = [&](const Window& window) { return pseudo_labels.targets(window); };
  problem.scales = {has_spectrum(reader) ? first.scales : kFilterScales.size()};
  problem.with_patches = options.with_patches;
  return fit_pixels(problem, reader, options.effort, options.seed).scorer;
}

}  // namespace

PixelTask::Learned learn_segmentation(const PixelTask::FoldedMarks& marks, PixelReader& reader,
                                      const PixelTask::Options& options) {
  const MarkedImages& data = marks.data;
  PixelProblem problem{data, first_windows(stratified_windows(data, options.seed), options.effort.area), marks.folds};
  problem.targets = [&](const Window& window) {
    return WindowTargets::of_runs(data.images[window.image], window.area, marks.fold_of);
  };
  problem.weigh = [&](std::span<const std::size_t> sizes) { return stratum_weights(sizes, options.balanced); };
  const bool searches = marks.folds > 1;
  const bool are_whole = !are_strokes(data, problem.windows);
  if (are_whole && options.with_patches) {
    problem.with_patches = true;
    problem.windows = first_windows_for_network(problem.windows, data, reader.view().cell, kMaxTrainingTokens);
  }
  // From a few small regions the filters may learn only where those lie, so a model of each pixel's own values is tried
  // too. With more than three channels the better model is kept, and needs no pseudo-labels. With colours alone, the
  // model without filters is kept only if it makes almost no mistakes.
  if (!are_whole && searches && has_spectrum(reader)) problem.scales = {0, kFilterScales.size()};
  PixelFit fit = fit_pixels(problem, reader, options.effort, options.seed);
  std::vector<double> offsets(problem.outputs());
  if (!are_whole && searches && !has_spectrum(reader)) {
    constexpr double kFlawless = 0.002;
    problem.scales = {0};
    PixelFit own = fit_pixels(problem, reader, options.effort, options.seed);
    if (calibrated(own, offsets, data.classes.names).error < kFlawless) fit = std::move(own);
  }
  if (are_whole && searches && !options.balanced) offsets = offsets_for_areas(fit, offsets.size());
  const Calibrated found = calibrated(fit, offsets, data.classes.names);
  for (std::size_t c = 0; c < offsets.size(); ++c) fit.scorer.pixels.biases[c] += static_cast<float>(offsets[c]);
  if (!are_whole && ((searches && !has_spectrum(reader)) || options.with_patches))
    fit.scorer = fit_with_pseudo_labels(problem, fit.scorer, marks, reader, options);
  return {std::make_shared<SegmentationHead>(data.classes, reader.view(), std::move(fit.scorer), found.sharpness),
          found.error, std::move(fit.drawn), found.unfound};
}

}  // namespace svmtool
