#include <opencv2/imgproc.hpp>
#include <set>
#include <tuple>

#include "pixels/learner.hpp"
#include "pixels/least_squares.hpp"
#include "platform/files.hpp"

namespace svmtool {
namespace {

/// The network's windows near the problem's, each once.
std::vector<Window> network_windows(const PixelProblem& problem, int cell) {
  std::set<std::tuple<std::size_t, int, int>> met;
  std::vector<Window> windows;
  for (const Window& window : problem.windows) {
    for (const cv::Rect& patches :
         PatchLayout{problem.data.images[window.image].size, cell}.windows_near(window.area)) {
      if (met.emplace(window.image, patches.x, patches.y).second) windows.push_back({window.image, patches});
    }
  }
  std::ranges::stable_sort(windows, {}, &Window::image);
  return windows;
}

/// An example for each patch of `window` that has any targets. A cell without targets takes the mean of its patch.
Examples patch_examples(const PixelProblem& problem, const Window& window, PixelReader& reader) {
  constexpr int kCells = kCellsPerPatch;
  const MarkedImage& image = problem.data.images[window.image];
  const PatchLayout layout{image.size, reader.view().cell};
  const cv::Rect whole = layout.pixels_of(window.area);
  const WindowTargets targets = problem.targets({window.image, whole & cv::Rect({}, image.size)});
  const cv::Mat is_known = targets.strata >= 0;
  const auto in_cells = [&](const cv::Mat& plane) {
    Plane pixels(whole.size(), 0.0F);
    plane.copyTo(pixels(cv::Rect({}, plane.size())), is_known);
    Plane cells;
    cv::resize(pixels, cells, window.area.size() * kCells, 0, 0, cv::INTER_AREA);
    return cells;
  };
  const Plane known = in_cells(Plane(is_known.size(), 1.0F));
  std::vector<Plane> sums;
  for (std::size_t c = 0; c < problem.outputs(); ++c) sums.push_back(in_cells(targets.plane(c, problem.outputs())));

  const cv::Mat tokens = reader.tokens(image.sample, window.area, 1);
  Examples examples;
  for (int p = 0; p < window.area.area(); ++p) {
    const cv::Point patch(p % window.area.width, p / window.area.width);
    const cv::Rect cells(patch * kCells, cv::Size(kCells, kCells));
    const double share = cv::mean(known(cells))[0];
    if (share < 1e-3) continue;
    Plane wanted;
    for (const Plane& sum : sums) {
      constexpr double kPull = 0.01;
      wanted.push_back(Plane((sum(cells) + kPull * cv::mean(sum(cells))[0] / share) / (known(cells) + kPull)));
    }
    const cv::Rect pixels = layout.pixels_of({patch, cv::Size(1, 1)}) & cv::Rect({}, is_known.size());
    cv::Point first_known;
    cv::minMaxLoc(is_known(pixels), nullptr, nullptr, nullptr, &first_known);
    examples.rows.push_back(tokens.row(p));
    examples.targets.push_back(Plane(wanted.reshape(1, 1)));
    examples.weights.push_back(static_cast<float>(share));
    examples.folds.push_back(targets.folds(pixels.tl() + first_known));
  }
  return examples;
}

}  // namespace

PatchMachines fit_patch_machines(const PixelProblem& problem, PixelReader& reader, std::uint64_t seed) {
  const std::vector<Window> windows = network_windows(problem, reader.view().cell);
  std::vector<Examples> parts(windows.size());
  Progress progress(reader.observer(), "running the network", windows.size());
  const auto read_one = [&](std::size_t w) {
    parts[w] = naming_file(problem.data.images[windows[w].image].sample.name(),
                           [&] { return patch_examples(problem, windows[w], reader); });
    progress.advance();
  };
  parallel_for(windows.size(), read_one, reader.workers());
  const Examples examples = joined(std::move(parts));

  const std::size_t landmarks = std::clamp(examples.folds.size() / 6, kMaxPatchLandmarks / 2, kMaxPatchLandmarks);
  // The penalty is set against the sum of the errors, so more patches are followed more closely.
  const double ridge = 0.5 / static_cast<double>(examples.folds.size());
  const LeastSquares fit(examples, {.landmarks = landmarks, .folds = problem.folds, .seed = seed}, reader.observer());
  PatchMachines machines(problem.folds + 1);
  const auto solve = [&](std::size_t fold) {
    machines[fold] = std::make_shared<const LandmarkMachine>(
        fit.solve(ridge, problem.folds > 1 ? std::optional(fold) : std::nullopt));
  };
  parallel_for(machines.size(), solve, 2);  // Each takes a few copies of a large matrix.
  return machines;
}

}  // namespace svmtool
