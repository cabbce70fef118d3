#include <cmath>
#include <opencv2/core.hpp>

#include "base/statistics.hpp"
#include "platform/files.hpp"
#include "tasks/counting/dots.hpp"
#include "tasks/counting/head.hpp"
#include "tasks/counting/task.hpp"

namespace svmtool {
namespace {

/// The ground is stratum 0, and the pixels near each kind of dot are another.
WindowTargets bump_targets(const PixelTask::FoldedMarks& marks, const Window& window, double width) {
  constexpr float kNear = 0.1F;
  const MarkedImage& image = marks.data.images[window.image];
  const cv::Rect& area = window.area;
  WindowTargets targets = WindowTargets::of_runs(image, area, marks.fold_of);
  for (std::size_t c = 0; c < marks.data.classes.names.size(); ++c) targets.planes.emplace_back(area.size(), 0.0F);
  const int reach = cvCeil(3 * width);
  for (const Dot& dot : dots_in_rows(image.dots, area.y - reach, area.br().y + reach)) {
    const cv::Rect near = grown({dot.pixel, cv::Size(1, 1)}, reach) & area;
    for (int i = 0; i < near.area(); ++i) {
      const cv::Point pixel = near.tl() + cv::Point(i % near.width, i / near.width);
      const cv::Point step = pixel - dot.pixel;
      float& height = targets.planes[dot.label](pixel - area.tl());
      height = std::max(height, static_cast<float>(std::exp(-step.dot(step) / (2 * width * width))));
      std::int16_t& stratum = targets.strata(pixel - area.tl());
      if (stratum >= 0 && height > kNear) stratum = static_cast<std::int16_t>(1 + dot.label);
    }
  }
  return targets;
}

/// The dots on some held-out ground, and the peaks that a scorer finds there without having seen it.
struct HeldOutPeaks {
  std::vector<Dot> dots;
  std::vector<FoundObject> peaks;
};

HeldOutPeaks peaks_in_fold(const PixelTask::FoldedMarks& marks, const MarkedImage& image,
                           std::span<const cv::Rect> areas, std::size_t fold, const PixelScorer& scorer, double width,
                           PixelReader& reader) {
  const auto is_in_fold = [&](const MarkedRun* run) { return run != nullptr && marks.fold_of[run->unit] == fold; };
  std::vector<cv::Rect> own;
  for (const cv::Rect& area : areas) {
    cv::Rect box;
    image.for_each_run(area, [&](const MarkedRun& run) {
      if (is_in_fold(&run)) box |= cv::Rect(run.first, run.y, run.end - run.first, 1);
    });
    if (!box.empty()) own.push_back(box);
  }
  if (own.empty()) return {};
  HeldOutPeaks found{image.dots, naming_file(image.sample.name(),
                                             [&] { return find_peaks(scorer, width, reader, image.sample, own); })};
  std::erase_if(found.peaks, [&](const FoundObject& peak) { return !is_in_fold(image.run_at(peak.pixel)); });
  std::erase_if(found.dots, [&](const Dot& dot) {
    return !is_in_fold(image.run_at(dot.pixel)) ||
           std::ranges::none_of(own, [&](const cv::Rect& box) { return box.contains(dot.pixel); });
  });
  return found;
}

/// For each kind, the height that leaves as many peaks as there are dots.
std::vector<double> thresholds_for(std::span<const HeldOutPeaks> parts, std::size_t kinds) {
  Indices dots(kinds);
  std::vector<std::vector<double>> heights(kinds);
  for (const HeldOutPeaks& part : parts) {
    for (const Dot& dot : part.dots) ++dots[dot.label];
    for (const FoundObject& peak : part.peaks) heights[peak.label].push_back(peak.score);
  }
  std::vector<double> thresholds;
  for (std::size_t c = 0; c < kinds; ++c) {
    std::vector<double>& own = heights[c];
    std::ranges::sort(own, std::greater());
    const std::size_t kept = std::min(dots[c], own.size());
    own.push_back(kLowestPeak);
    thresholds.push_back(kept == 0 ? std::max(0.3, 1.01 * own.front()) : (own[kept - 1] + own[kept]) / 2);
  }
  return thresholds;
}

}  // namespace

PixelTask::Learned learn_counting(const PixelTask::FoldedMarks& marks, PixelReader& reader,
                                  const PixelTask::Options& options) {
  const MarkedImages& data = marks.data;
  const double width = bump_width(data);
  // Every window is scored once more for the thresholds, so fewer are read.
  PixelProblem problem{data, first_windows(stratified_windows(data, options.seed), options.effort.area / 2),
                       marks.folds};
  problem.targets = [&](const Window& window) { return bump_targets(marks, window, width); };
  problem.with_patches = options.with_patches;
  if (options.with_patches)
    problem.windows = first_windows_for_network(problem.windows, data, reader.view().cell, kMaxTrainingTokens);
  PixelFit fit = fit_pixels(problem, reader, options.effort, options.seed);

  std::vector<HeldOutPeaks> parts;
  const auto areas = areas_by_image(problem.windows, data.images.size());
  Progress progress(reader.observer(), "choosing the threshold", areas.size());
  for (std::size_t i = 0; i < areas.size(); ++i) {
    for (std::size_t fold = 0; fold < marks.folds; ++fold)
      parts.push_back(peaks_in_fold(marks, data.images[i], areas[i], fold, fit.without[fold], width, reader));
    progress.advance();
  }
  const auto head = std::make_shared<CountingHead>(data.classes, reader.view(), std::move(fit.scorer), width,
                                                   thresholds_for(parts, problem.outputs()));

  std::size_t matched = 0;
  std::size_t all = 0;
  for (const HeldOutPeaks& part : parts) {
    const std::vector<FoundObject> objects = head->objects_among(part.peaks);
    const DotMatches matches = match_dots(part.dots, objects, head->tolerance());
    matched += 2 * std::count(matches.of_dots.begin(), matches.of_dots.end(), true);
    all += part.dots.size() + objects.size();
  }
  return {head, 1 - share(matched, all)};
}

}  // namespace svmtool
