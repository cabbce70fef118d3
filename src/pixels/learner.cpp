#include "pixels/learner.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <opencv2/core.hpp>

#include "base/memory.hpp"
#include "base/random.hpp"
#include "pixels/least_squares.hpp"
#include "platform/files.hpp"

namespace svmtool {
namespace {

Indices stratum_sizes(const PixelProblem& problem) {
  std::vector<Indices> counts(problem.windows.size(), Indices(2 * problem.outputs()));
  parallel_for(counts.size(), [&](std::size_t w) {
    for (const std::int16_t stratum : problem.targets(problem.windows[w]).strata) {
      if (stratum >= 0) ++counts[w][stratum];
    }
  });
  Indices sizes(2 * problem.outputs());
  for (const Indices& own : counts) std::ranges::transform(own, sizes, sizes.begin(), std::plus());
  return sizes;
}

/// The chance of a pixel of each stratum to be drawn. A stratum gets pixels by the root of its size, which favours the
/// rare ones; their weights undo that.
std::vector<double> chances_for(std::span<const std::size_t> sizes, std::size_t pixels) {
  double roots = 0;
  for (const std::size_t size : sizes) roots += std::sqrt(static_cast<double>(size));
  std::vector<double> chances;
  for (const std::size_t size : sizes)
    chances.push_back(
        std::min(1.0, static_cast<double>(pixels) / (roots * std::sqrt(static_cast<double>(size)) + 1e-9)));
  return chances;
}

/// The pixels that were drawn from one window, and their filters.
struct WindowDraw {
  std::vector<DrawnPixel> drawn;
  Examples examples;
};

WindowDraw draw_from(const PixelProblem& problem, const Window& window, std::span<const double> chances, Random random,
                     PixelReader& reader) {
  const std::size_t scales = std::ranges::max(problem.scales);
  const std::size_t filtered = filter_count(reader.view().channels.projection.rows(), scales);
  const std::size_t outputs = problem.outputs();
  const WindowTargets targets = problem.targets(window);
  const auto filters = reader.filters(problem.data.images[window.image].sample, window.area, scales);
  WindowDraw draw;
  Plane row(1, static_cast<int>(filtered + (problem.with_patches ? 2 * outputs : 0)), 0.0F);
  Plane wanted(1, static_cast<int>(outputs));
  for (int i = 0; i < window.area.area(); ++i) {
    const cv::Point at(i % window.area.width, i / window.area.width);
    if (targets.strata(at) < 0) continue;
    const auto stratum = static_cast<std::size_t>(targets.strata(at));
    if (random.uniform() >= chances[stratum]) continue;
    if (!filters->missing().empty() && filters->missing().at<std::uint8_t>(at) != 0) continue;
    filters->describe(at, {row[0], filtered, 1, 1});
    for (std::size_t c = 0; c < outputs; ++c)
      wanted[0][c] = targets.planes.empty() ? static_cast<float>(stratum % outputs == c) : targets.planes[c](at);
    draw.drawn.push_back({window.image, at + window.area.tl(), stratum});
    draw.examples.rows.push_back(row);
    draw.examples.targets.push_back(wanted);
    draw.examples.folds.push_back(targets.folds(at));
  }
  return draw;
}

/// A patch machine is nearly always right where it has learned, and the pixel machine would trust it too far. So a
/// drawn pixel gets the scores of the patch machine that has not seen its fold.
void add_patch_scores(const PatchMachines& machines, const Sample& image, const cv::Rect& area, PixelReader& reader,
                      WindowDraw& draw) {
  std::map<std::size_t, std::vector<Plane>> by_fold;
  for (int i = 0; i < draw.examples.rows.rows; ++i) {
    const std::size_t fold = draw.examples.folds[i];
    std::vector<Plane>& planes = by_fold[fold];
    if (planes.empty()) {
      PatchScores scores(*machines[fold], reader, image);
      scores.prepare({&area, 1});
      planes = scores.planes(area);
    }
    float* out = draw.examples.rows.ptr<float>(i) + draw.examples.rows.cols - planes.size();
    for (const Plane& plane : planes) *out++ = plane(draw.drawn[i].pixel - area.tl());
  }
}

void set_weights(const PixelProblem& problem, std::span<const std::size_t> sizes, std::span<DrawnPixel> drawn,
                 Examples& examples) {
  const std::vector<double> totals =
      problem.weigh ? problem.weigh(sizes) : std::vector<double>(sizes.begin(), sizes.end());
  Indices counts(sizes.size());
  for (const DrawnPixel& pixel : drawn) ++counts[pixel.stratum];
  const double mean = std::reduce(totals.begin(), totals.end()) / static_cast<double>(drawn.size());
  for (DrawnPixel& pixel : drawn) {
    pixel.weight = static_cast<float>(totals[pixel.stratum] / static_cast<double>(counts[pixel.stratum]) / mean);
    examples.weights.push_back(pixel.weight);
  }
}

/// One choice of scales and ridge, with the machines that lack each fold, and their weighted squared error on it.
struct Candidate {
  std::vector<LandmarkMachine> without;
  Plane held_out;
  double loss = HUGE_VAL;
};

Candidate try_ridge(const LeastSquares& fit, double ridge, const Examples& examples, std::size_t folds) {
  Candidate candidate{std::vector<LandmarkMachine>(folds), Plane(examples.targets.size()), 0};
  parallel_for(folds, [&](std::size_t fold) {
    candidate.without[fold] = fit.solve(ridge, folds > 1 ? std::optional(fold) : std::nullopt);
    cv::Mat rows;
    for (int i = 0; i < examples.rows.rows; ++i) {
      if (examples.folds[i] == fold) rows.push_back(examples.rows.row(i));
    }
    const Plane scores = candidate.without[fold].score_rows(rows);
    for (int i = 0, next = 0; i < examples.rows.rows; ++i) {
      if (examples.folds[i] == fold) std::copy_n(scores[next++], scores.cols, candidate.held_out[i]);
    }
  });
  for (int i = 0; i < examples.rows.rows; ++i) {
    for (int c = 0; c < examples.targets.cols; ++c)
      candidate.loss +=
          examples.weights[i] * std::pow(std::clamp(candidate.held_out(i, c), 0.0F, 1.0F) - examples.targets(i, c), 2);
  }
  return candidate;
}

/// The weight of each input. The first `filtered` are the filters, which weigh the same unless the bands are many: some
/// of those are mostly noise, so each filter then weighs its largest correlation with a target. The other inputs are
/// the patches' scores, which together weigh as much as all the filters.
std::vector<float> emphasis_for(const Examples& examples, std::size_t filtered, bool has_many_bands) {
  std::vector<float> emphasis(filtered, 1);
  const auto direction = [](const cv::Mat& column) {
    const cv::Mat centred = column - cv::mean(column);
    return cv::Mat(centred / std::max(cv::norm(centred), 1e-20));
  };
  std::vector<cv::Mat> targets;
  for (int c = 0; c < examples.targets.cols && has_many_bands; ++c)
    targets.push_back(direction(examples.targets.col(c)));
  parallel_for(has_many_bands ? filtered : 0, [&](std::size_t k) {
    const cv::Mat input = direction(examples.rows.col(static_cast<int>(k)));
    double correlation = 0.05;
    for (const cv::Mat& target : targets) correlation = std::max(correlation, std::abs(input.dot(target)));
    emphasis[k] = static_cast<float>(correlation);
  });
  const std::size_t inputs = examples.rows.cols;
  const double each = cv::norm(emphasis) / std::sqrt(std::max(1.0, static_cast<double>(inputs - filtered)));
  emphasis.resize(inputs, static_cast<float>(each));
  return emphasis;
}

/// Sets the pixel machines of `result` to those with the least error on held-out pixels.
void search_pixel_machines(const PixelProblem& problem, Examples examples, PixelReader& reader, const Effort& effort,
                           std::uint64_t seed, PixelFit& result) {
  const cv::Mat all_inputs = examples.rows;
  const std::size_t of_patches = problem.with_patches ? 2 * problem.outputs() : 0;
  double least_loss = HUGE_VAL;
  for (const std::size_t scales : problem.scales) {
    const std::size_t channels = reader.view().channels.projection.rows();
    const std::size_t filtered = filter_count(channels, scales);
    examples.rows = all_inputs.colRange(0, static_cast<int>(filtered + of_patches));
    const std::vector<float> emphasis = emphasis_for(examples, filtered, channels > kMaxFilteredChannels);
    // Landmarks lie closer together among a few inputs, and can carry a sharper kernel.
    const double variance = scales == 0 && of_patches == 0 ? 2 : 0.5;
    const LeastSquares fit(examples, {effort.landmarks, problem.folds, variance, emphasis, seed}, reader.observer());
    for (const double ridge : problem.folds > 1 ? std::vector{3e-6, 3e-5, 3e-4} : std::vector{1e-4}) {
      Candidate candidate = try_ridge(fit, ridge, examples, problem.folds);
      if (candidate.loss >= least_loss) continue;
      least_loss = candidate.loss;
      result.scorer = {scales, nullptr, fit.solve(ridge)};
      result.held_out = candidate.held_out;
      result.without.clear();
      for (LandmarkMachine& machine : candidate.without)
        result.without.push_back({scales, nullptr, std::move(machine)});
    }
  }
}

}  // namespace

WindowTargets WindowTargets::of_runs(const MarkedImage& image, const cv::Rect& area,
                                     std::span<const std::size_t> fold_of) {
  WindowTargets targets{{area.size(), -1}, {area.size(), 0}};
  image.for_each_run(area, [&](const MarkedRun& run) {
    const cv::Point at = cv::Point(run.first, run.y) - area.tl();
    std::fill_n(&targets.strata(at), run.length(), run.label);
    std::fill_n(&targets.folds(at), run.length(), fold_of[run.unit]);
  });
  return targets;
}

Plane WindowTargets::plane(std::size_t output, std::size_t outputs) const {
  if (!planes.empty()) return planes[output];
  Plane ones(strata.size(), 0.0F);
  ones.setTo(1, (strata == static_cast<double>(output)) | (strata == static_cast<double>(output + outputs)));
  return ones;
}

PixelFit fit_pixels(const PixelProblem& problem, PixelReader& reader, const Effort& effort, std::uint64_t seed) {
  const PatchMachines patches = problem.with_patches ? fit_patch_machines(problem, reader, seed) : PatchMachines();
  const Indices sizes = stratum_sizes(problem);
  const std::vector<double> chances = chances_for(sizes, effort.pixels);
  std::vector<Window> windows;
  const auto areas = areas_by_image(problem.windows, problem.data.images.size());
  for (std::size_t image = 0; image < areas.size(); ++image) {
    for (const cv::Rect& area : areas[image]) windows.push_back({image, area});
  }
  std::vector<WindowDraw> draws(windows.size());
  Progress progress(reader.observer(), "measuring pixels", windows.size());
  const auto draw_one = [&](std::size_t w) {
    const Sample& image = problem.data.images[windows[w].image].sample;
    naming_file(image.name(), [&] {
      draws[w] = draw_from(problem, windows[w], chances, Random(seed + w), reader);
      if (problem.with_patches) add_patch_scores(patches, image, windows[w].area, reader, draws[w]);
    });
    progress.advance();
  };
  parallel_for(windows.size(), draw_one, reader.workers());

  PixelFit result;
  std::vector<Examples> parts;
  for (WindowDraw& draw : draws) {
    result.drawn.insert(result.drawn.end(), draw.drawn.begin(), draw.drawn.end());
    parts.push_back(std::move(draw.examples));
  }
  Examples examples = joined(std::move(parts));
  set_weights(problem, sizes, result.drawn, examples);
  search_pixel_machines(problem, std::move(examples), reader, effort, seed, result);
  if (patches.empty()) return result;
  result.scorer.patches = patches.back();
  for (std::size_t fold = 0; fold < problem.folds; ++fold) result.without[fold].patches = patches[fold];
  return result;
}

std::size_t fitting_bytes(const PixelView& view, std::size_t outputs) {
  constexpr Effort effort;
  const std::size_t inputs = filter_count(view.channels.projection.rows(), kFilterScales.size()) + 4 * outputs;
  const std::size_t of_pixels = 3 * effort.pixels * inputs * sizeof(float) + 24 * kMebibyte;
  if (!view.settings.network) return of_pixels;
  const std::size_t targets = outputs * kCellsPerPatch * kCellsPerPatch;
  const std::size_t side = kMaxPatchLandmarks + targets;
  return of_pixels + 2 * kMaxTrainingTokens * (view.token_size() + targets * sizeof(float)) +
         (effort.folds + 6) * side * side * sizeof(double) +
         (effort.folds + 1) * side * view.token_size() * sizeof(float);
}

}  // namespace svmtool
