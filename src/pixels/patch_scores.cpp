#include "pixels/patch_scores.hpp"

#include <opencv2/imgproc.hpp>

#include "base/parallel.hpp"
#include "base/progress.hpp"

namespace svmtool {

PatchScores::PatchScores(const LandmarkMachine& machine, PixelReader& reader, const Sample& image)
    : machine_(machine), reader_(reader), image_(image), layout_{reader.size_of(image), reader.view().cell} {}

void PatchScores::prepare(std::span<const cv::Rect> areas) {
  std::vector<std::pair<cv::Rect, Plane*>> lacking;
  int top = INT_MAX;
  for (const cv::Rect& area : areas) {
    for (const cv::Rect& window : layout_.windows_near(area)) {
      top = std::min(top, window.y);
      const auto [entry, is_new] = windows_.try_emplace({window.y, window.x});
      if (is_new) lacking.emplace_back(window, &entry->second);
    }
  }
  windows_.erase(windows_.begin(), windows_.lower_bound({top, 0}));
  // Threads take whole windows while there are enough to go round, and share the last few.
  const std::size_t alone = lacking.size() / reader_.workers() * reader_.workers();
  const auto score = [&](std::size_t i, std::size_t threads) {
    throw_if_cancelled(reader_.observer());
    *lacking[i].second = machine_.score_rows(reader_.tokens(image_, lacking[i].first, threads));
  };
  parallel_for(
      alone, [&](std::size_t i) { score(i, 1); }, reader_.workers());
  parallel_for(lacking.size() - alone,
               [&](std::size_t i) { score(alone + i, thread_count() / (lacking.size() - alone)); });
}

std::vector<Plane> PatchScores::planes(const cv::Rect& area) const {
  constexpr int kCells = kCellsPerPatch;
  const cv::Rect patches = layout_.patches_near(area);
  std::vector<Plane> sums(machine_.outputs() / (kCells * kCells));
  for (Plane& sum : sums) sum = Plane(patches.size() * kCells, 0.0F);
  Plane weights(patches.size() * kCells, 0.0F);
  // A window's weight rises from its edge over the two patches that it shares with the next.
  const auto ramp = [](int cell, int first, int end) {
    return std::min(
        1.0F, (static_cast<float>(std::min(cell - first * kCells, end * kCells - 1 - cell)) + 0.5F) / (2 * kCells));
  };
  for (const cv::Rect& window : layout_.windows_near(area)) {
    const Plane& scores = windows_.at({window.y, window.x});
    const cv::Rect shared = window & patches;
    for (int y = shared.y * kCells; y < shared.br().y * kCells; ++y) {
      for (int x = shared.x * kCells; x < shared.br().x * kCells; ++x) {
        const float weight = ramp(x, window.x, window.br().x) * ramp(y, window.y, window.br().y);
        const float* own = scores[(y / kCells - window.y) * window.width + x / kCells - window.x];
        const cv::Point cell = cv::Point(x, y) - patches.tl() * kCells;
        weights(cell) += weight;
        for (std::size_t c = 0; c < sums.size(); ++c)
          sums[c](cell) += weight * own[(c * kCells + y % kCells) * kCells + x % kCells];
      }
    }
  }

  const cv::Rect covered = layout_.pixels_of(patches);
  std::vector<Plane> result;
  for (Plane& sum : sums) {
    cv::divide(sum, weights, sum);
    Plane smoothed;
    cv::GaussianBlur(sum, smoothed, {2 * kCells - 1, 2 * kCells - 1}, 1);
    for (const Plane& cells : {sum, smoothed}) {
      Plane pixels;
      cv::resize(cells, pixels, covered.size(), 0, 0, cv::INTER_LINEAR);
      result.push_back(pixels(area - covered.tl()));
    }
  }
  return result;
}

}  // namespace svmtool
