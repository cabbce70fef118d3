#include "painting/live_model.hpp"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "image/encode.hpp"
#include "image/scene.hpp"
#include "pixels/preparation.hpp"
#include "tasks/counting/head.hpp"
#include "tasks/segmentation/head.hpp"
#include "tasks/table.hpp"

namespace svmtool {
namespace {

constexpr Effort kQuickEffort{.pixels = 12'000, .landmarks = 144, .area = 2.5e6, .folds = 1};

/// Levels of doubt as black and white stripes, which show on any stain, from clear to nearly opaque.
std::string doubt_png(cv::Mat_<std::uint8_t> levels) {
  const int stripe = 2 + std::max(levels.rows, levels.cols) / 512;
  for (int y = 0; y < levels.rows; ++y) {
    for (int x = 0; x < levels.cols; ++x) {
      if (levels(y, x) > 0) levels(y, x) = static_cast<std::uint8_t>((levels(y, x) & 0xFE) + (x + y) / stripe % 2);
    }
  }
  std::vector<cv::Vec4b> palette(256);
  for (int level = 0; level < 256; ++level)
    palette[level] = cv::Vec4i(255, 255, 255, 0) * (level % 2) + cv::Vec4i(0, 0, 0, level * 7 / 8);
  return encode_png(levels, palette);
}

}  // namespace

bool LiveModel::learn(const MarkedImages& data) {
  constexpr std::size_t kLeastDots = 3;
  constexpr std::size_t kEnoughImages = 4;
  const Indices totals = data.totals();
  counts_ = data.are_dots;
  if (counts_ ? std::reduce(totals.begin(), totals.end()) < kLeastDots
              : totals.size() - std::ranges::count(totals, 0) < 2)
    return false;
  if (const std::size_t images = std::min(data.images.size(), kEnoughImages); images > marked_images_) {
    reader_ = std::make_unique<PixelReader>(choose_view(data, options_, /*with_patches=*/false, observer_),
                                            reader_options(options_, 0), totals.size(), /*remembers=*/true, observer_);
    marked_images_ = images;
  }
  head_ = pixel_task_for(counts_).learn(data, *reader_, {.effort = kQuickEffort}).head;
  return true;
}

PaintingGuess LiveModel::guess(const Sample& image, std::span<const cv::Vec4b> palette) {
  std::vector<cv::Vec4b> colours{{0, 0, 0, 0}};
  colours.insert(colours.end(), palette.begin(), palette.end());
  return naming_file(image.name(),
                     [&] { return counts_ ? guess_objects(image, colours) : guess_classes(image, colours); });
}

PaintingGuess LiveModel::guess_classes(const Sample& image, std::vector<cv::Vec4b> palette) {
  const auto& head = dynamic_cast<const SegmentationHead&>(*head_);
  const cv::Size size = reader_->size_of(image);
  cv::Mat_<std::uint8_t> classes(size);
  cv::Mat_<std::uint8_t> doubt(size);
  const auto draw = [&](const WindowScores& scores) {
    ClassPlane labels = best_classes(scores);
    labels.convertTo(classes(scores.area), CV_8U, 1, 1);
    // Doubt starts at a confidence of 85 %, and is full at 55 %.
    head.confidences(scores).convertTo(doubt(scores.area), CV_8U, -255 / 0.3, 255 * 0.85 / 0.3);
    doubt(scores.area).setTo(0, labels < 0);
    return labels;
  };
  PaintingGuess guess{.totals = std::vector<std::uint64_t>(head.classes.size())};
  head.scorer.sweep(*reader_, image, chunks_of(size, {kWindowSide, kWindowSide}), {}, draw,
                    [&](const cv::Rect& /*area*/, const ClassPlane& labels) {
                      for (std::size_t c = 0; c < guess.totals.size(); ++c)
                        guess.totals[c] += cv::countNonZero(labels == static_cast<double>(c));
                    });
  parallel_for(2, [&](std::size_t i) {
    (i == 0 ? guess.overlay : guess.doubt) = i == 0 ? encode_png(classes, palette) : doubt_png(doubt);
  });
  return guess;
}

PaintingGuess LiveModel::guess_objects(const Sample& image, std::vector<cv::Vec4b> palette) {
  const auto& head = dynamic_cast<const CountingHead&>(*head_);
  const cv::Size size = reader_->size_of(image);
  const std::vector<FoundObject> peaks =
      find_peaks(head.scorer, head.width, *reader_, image, chunks_of(size, {kWindowSide, kWindowSide}));
  cv::Mat rings = cv::Mat::zeros(size, CV_8U);
  cv::Mat doubt = cv::Mat::zeros(size, CV_8U);
  PaintingGuess guess{.totals = std::vector<std::uint64_t>(head.classes.size())};
  const int radius = cvRound(head.tolerance());
  for (const FoundObject& peak : peaks) {
    // A peak within a quarter of its threshold could go either way.
    if (std::abs(peak.score / head.thresholds[peak.label] - 1) < 0.25)
      cv::circle(doubt, peak.pixel, radius, 150, cv::FILLED);
  }
  for (const FoundObject& object : head.objects_among(peaks)) {
    cv::circle(rings, object.pixel, radius, object.label + 1, radius < 8 ? 1 : 2);
    ++guess.totals[object.label];
  }
  guess.overlay = encode_png(rings, palette);
  guess.doubt = doubt_png(doubt);
  return guess;
}

}  // namespace svmtool
