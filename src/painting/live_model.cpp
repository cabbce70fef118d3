#include "painting/live_model.hpp"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "image/encode.hpp"
#include "pixels/preparation.hpp"
#include "tasks/counting/head.hpp"
#include "tasks/segmentation/head.hpp"
#include "tasks/table.hpp"

namespace svmtool {
namespace {

constexpr Effort kQuickEffort{.pixels = 12'000, .landmarks = 144, .area = 2.5e6, .folds = 1};

/// Draws doubt as black and white stripes, which show on any colour. A higher level is more opaque.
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

PaintingGuess guess_classes(const SegmentationHead& head, PixelReader& reader, const Sample& image,
                            std::span<const cv::Vec4b> palette) {
  const cv::Size size = reader.size_of(image);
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
  head.scorer.sweep(reader, image, reader.windows_of(image), {}, draw,
                    [&](const cv::Rect& /*area*/, const ClassPlane& labels) {
                      for (std::size_t c = 0; c < guess.totals.size(); ++c)
                        guess.totals[c] += cv::countNonZero(labels == static_cast<double>(c));
                    });
  parallel_for(2, [&](std::size_t i) {
    (i == 0 ? guess.overlay : guess.doubt) = i == 0 ? encode_png(classes, palette) : doubt_png(doubt);
  });
  return guess;
}

PaintingGuess guess_objects(const CountingHead& head, PixelReader& reader, const Sample& image,
                            std::span<const cv::Vec4b> palette) {
  const cv::Size size = reader.size_of(image);
  const std::vector<FoundObject> peaks = find_peaks(head.scorer, head.width, reader, image, reader.windows_of(image));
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

}  // namespace

void LiveModel::learn(const MarkedImages& data, std::span<const cv::Vec4b> palette) {
  constexpr std::size_t kMinDots = 3;
  constexpr std::size_t kEnoughImages = 4;
  head_.reset();
  last_guess_.reset();
  const Indices totals = data.totals();
  if (data.are_dots ? std::reduce(totals.begin(), totals.end()) < kMinDots
                    : totals.size() - std::ranges::count(totals, 0) < 2)
    return;
  if (const std::size_t images = std::min(data.images.size(), kEnoughImages); images > marked_images_) {
    reader_ =
        std::make_unique<PixelReader>(choose_view(data, options_, /*with_patches=*/false, Observer::none()),
                                      reader_options(options_, 0), totals.size(), /*remembers=*/true, Observer::none());
    marked_images_ = images;
  }
  head_ = pixel_task_for(data.are_dots).learn(data, *reader_, {.effort = kQuickEffort}).head;
  palette_.assign(1, {0, 0, 0, 0});
  palette_.insert(palette_.end(), palette.begin(), palette.end());
}

std::shared_ptr<const PaintingGuess> LiveModel::guess(const Sample& image) {
  if (!head_ || (last_guess_ && guessed_path_ == image.path)) return last_guess_;
  const auto* counter = dynamic_cast<const CountingHead*>(head_.get());
  last_guess_ = std::make_shared<const PaintingGuess>(naming_file(image.name(), [&] {
    return counter != nullptr ? guess_objects(*counter, *reader_, image, palette_)
                              : guess_classes(dynamic_cast<const SegmentationHead&>(*head_), *reader_, image, palette_);
  }));
  guessed_path_ = image.path;
  return last_guess_;
}

}  // namespace svmtool
