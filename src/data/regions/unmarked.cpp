#include "data/regions/unmarked.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "base/random.hpp"
#include "geo/no_data.hpp"
#include "image/scene.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kMaxFrames = 32;
constexpr std::size_t kPixelsPerFrame = 500;

/// Adds a row to `descriptors` for each of a few pixels that are spread evenly over `runs`, unless they lie near
/// no-data.
void describe_pixels(std::span<const Run> runs, double pixels, Scene& scene, cv::Mat_<float>& descriptors) {
  constexpr int kSide = 5;
  constexpr int kMaxDescribedBands = 16;
  const double step = std::max(1.0, pixels / kPixelsPerFrame);
  Random random(0);
  double next = random.uniform() * step;
  double cell = 0;
  double passed = 0;
  for (const Run& run : runs) {
    while (next < passed + run.length()) {
      const cv::Rect around = tile_around({run.first + static_cast<int>(next - passed), run.y}, kSide, scene.size());
      next = (++cell + random.uniform()) * step;
      const cv::Mat values = scene.read(around).bands.reshape(1, around.area());
      cv::Mat_<float> descriptor(1, 2 * kMaxDescribedBands, 0.0F);
      for (int b = 0; b < std::min(values.cols, kMaxDescribedBands); ++b) {
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(values.col(b * std::max(1, values.cols / kMaxDescribedBands)), mean, deviation);
        descriptor(2 * b) = static_cast<float>(mean[0]);
        descriptor(2 * b + 1) = static_cast<float>(deviation[0]);
      }
      if (cv::checkRange(descriptor)) descriptors.push_back(descriptor);
    }
    passed += run.length();
  }
}

/// The share of `unmarked` rows that have no `marked` one among their nearest neighbours, in equal samples of both.
double share_apart(const cv::Mat_<float>& marked, const cv::Mat_<float>& unmarked) {
  constexpr int kMaxEach = 1000;
  constexpr int kNeighbours = 20;
  const int count = std::min({marked.rows, unmarked.rows, kMaxEach});
  if (count < 3 * kNeighbours) return 0;
  cv::Mat_<float> all;
  for (const cv::Mat_<float>* side : {&marked, &unmarked}) {
    for (int i = 0; i < count; ++i) all.push_back(side->row(i * side->rows / count));
  }
  for (int c = 0; c < all.cols; ++c) {
    cv::Mat column = all.col(c);
    column -= cv::mean(column);
    column /= std::max(cv::norm(column), 1e-20);
  }
  cv::Mat_<float> distances;
  cv::batchDistance(all.rowRange(count, 2 * count), all, distances, CV_32F, cv::noArray(), cv::NORM_L2SQR);
  int apart = 0;
  for (int i = 0; i < count; ++i) {
    const std::span row(distances[i], distances.cols);
    const float nearest_mark = std::ranges::min(row.first(count));
    if (std::ranges::count_if(row, [&](float distance) { return distance < nearest_mark; }) > kNeighbours) ++apart;
  }
  return static_cast<double>(apart) / count;
}

}  // namespace

void UnmarkedGround::add(const MarkedFrame& frame, const Marking& marking, const std::vector<bool>& is_void) {
  const double pixels = static_cast<double>(frame.size.width) * frame.size.height;
  double covered = 0;
  for (const Run& run : marking.runs) covered += run.length();
  // A few marks on a large scene are plainly a sample, and reading all over it would take long.
  const bool is_sample = pixels > 16e6 && covered < pixels / 100;
  if (covered == 0 || is_sample || frames_++ >= kMaxFrames) return;

  std::vector<Run> runs = marking.runs;
  std::vector<Run> gaps;
  for_each_gap(runs, frame.size, [&](const Run& gap) { gaps.push_back(gap); });
  std::erase_if(runs, [&](const Run& run) { return is_void[marking.class_of[run.region]]; });
  double marked = 0;
  for (const Run& run : runs) {
    marked += run.length();
    class_pixels_[marking.classes[marking.class_of[run.region]]] += run.length();
  }
  all_pixels_ += pixels;
  unmarked_pixels_ += pixels - covered;
  if (pixels - covered < pixels / 10) return;
  Scene scene(frame.path, {.memory = options_.memory.bytes, .pages = Pages::Declared, .keep = Keep::Bands},
              frame.frame);
  if (frame.frame == 0) add_stated_no_data(frame.path, scene);
  describe_pixels(runs, marked, scene, marked_);
  describe_pixels(gaps, pixels - covered, scene, unmarked_);
}

void UnmarkedGround::require_similar_to_marks() const {
  const auto outnumbers = [&](const auto& entry) { return unmarked_pixels_ > entry.second; };
  if (!std::ranges::all_of(class_pixels_, outnumbers) || share_apart(marked_, unmarked_) <= 0.5) return;
  throw Error(fmt::format("the masks leave {:.0f} % of the pixels unmarked or 0, and those look like none of the "
                          "classes, so a model would give them wrong ones",
                          100 * unmarked_pixels_ / all_pixels_),
              "if they are a class, name it with `background`; if they really are unlabelled, say `ignore_label` 0");
}

}  // namespace svmtool
