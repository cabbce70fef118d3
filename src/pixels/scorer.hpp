#pragma once

#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "pixels/patch_scores.hpp"

namespace svmtool {

/// The scores of the pixels of one window.
struct WindowScores {
  cv::Rect area;              ///< The window.
  cv::Rect covered;           ///< What the planes cover: the window and its margin, within the image.
  std::vector<Plane> planes;  ///< One for each output. They are 0 at no-data.
  cv::Mat missing;            ///< Not zero at no-data. It may be empty.
  Plane novelty;              ///< See `LandmarkMachine::score`. It is 0 in the rows that `novelty_step` skips.
};

struct SweepOptions {
  int margin = 0;
  int novelty_step = 0;  ///< The novelty is computed for one row in this many. 0 for none.
};

/// Gives every pixel a score for each target. The pixel machine sees the pixel's filters, and then the planes that any
/// patch machine gives.
struct PixelScorer {
  std::size_t scales = kFilterScales.size();
  std::shared_ptr<const LandmarkMachine> patches{};
  LandmarkMachine pixels{};

  [[nodiscard]] nlohmann::json write(ContainerWriter& file) const;
  static PixelScorer read(const nlohmann::json& field, const PixelView& view, std::size_t outputs,
                          const ContainerReader& file);

  /// Scores the `windows` of an image, which are in reading order, a few at a time. `digest` turns each one's
  /// WindowScores into a value, on any thread, and `take(window, value)` gets those in order.
  template <class Digest, class Take>
  void sweep(PixelReader& reader, const Sample& image, std::span<const cv::Rect> windows, const SweepOptions& options,
             const Digest& digest, const Take& take) const {
    if (windows.empty()) return;
    const cv::Rect whole({}, reader.size_of(image));
    std::optional<PatchScores> of_patches;
    if (patches) of_patches.emplace(*patches, reader, image);
    while (!windows.empty()) {
      const std::span<const cv::Rect> some = windows.first(std::min(windows.size(), 4 * reader.workers()));
      windows = windows.subspan(some.size());
      std::vector<cv::Rect> covered;
      for (const cv::Rect& window : some) covered.push_back(grown(window, options.margin) & whole);
      if (of_patches) of_patches->prepare(covered);
      std::vector<std::invoke_result_t<Digest, const WindowScores&>> values(some.size());
      const auto work = [&](std::size_t i) {
        throw_if_cancelled(reader.observer());
        WindowScores scores{some[i], covered[i]};
        score(*reader.filters(image, covered[i], scales),
              of_patches ? of_patches->planes(covered[i]) : std::vector<Plane>(), options.novelty_step, scores);
        values[i] = digest(scores);
      };
      parallel_for(some.size(), work, reader.workers());
      for (std::size_t i = 0; i < some.size(); ++i) take(some[i], values[i]);
    }
  }

  /// Fills `scores`, whose rectangles are set.
  void score(const FilterWindow& filters, std::span<const Plane> of_patches, int novelty_step,
             WindowScores& scores) const;
};

}  // namespace svmtool
