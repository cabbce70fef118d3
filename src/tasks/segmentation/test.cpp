#include <opencv2/core.hpp>

#include "platform/files.hpp"
#include "tasks/segmentation/head.hpp"

namespace svmtool {
namespace {

/// Of a class with `total` pixels, about a thousand are probes, whichever model is tested.
bool is_probe(cv::Point pixel, std::size_t image, std::size_t total) {
  constexpr std::size_t kProbes = 1000;
  return hash_point(pixel, image) % total < kProbes;
}

/// The whole square around a window, beside a grey copy in which the wrong pixels are red.
cv::Mat mistakes_picture(const MarkedImage& image, const cv::Rect& area, const ClassPlane& labels,
                         PixelReader& reader) {
  const cv::Rect square = square_around(area, image.size);
  const cv::Mat plain = reader.picture(image.sample, square);
  cv::Mat_<cv::Vec3b> marked;
  cv::transform(plain, marked, cv::Matx34d(0.1, 0.3, 0.2, 80, 0.1, 0.3, 0.2, 80, 0.1, 0.3, 0.2, 80));
  image.for_each_run(area, [&](const MarkedRun& run) {
    for (cv::Point pixel(run.first, run.y); pixel.x < run.end; ++pixel.x) {
      const int label = labels(pixel - area.tl());
      if (label >= 0 && label != static_cast<int>(run.label)) marked(pixel - square.tl()) = {30, 30, 230};
    }
  });
  cv::Mat both;
  cv::hconcat(plain, marked, both);
  return both;
}

}  // namespace

PixelTest SegmentationHead::test(const MarkedImages& data, PixelReader& reader) const {
  const Indices totals = data.totals();
  PixelTest test;
  Progress progress(reader.observer(), "scoring images", data.images.size());
  for (std::size_t i = 0; i < data.images.size(); ++i) {
    const MarkedImage& image = data.images[i];
    PixelTest::ImageCounts counts;
    const auto compare = [&](const cv::Rect& area, const ClassPlane& labels) {
      std::size_t mistakes = 0;
      image.for_each_run(area, [&](const MarkedRun& run) {
        std::size_t* count = nullptr;
        for (cv::Point pixel(run.first, run.y); pixel.x < run.end; ++pixel.x) {
          const std::int16_t* label = &labels(pixel - area.tl());
          if (*label < 0) continue;
          const auto predicted = static_cast<ClassId>(*label);
          if (count == nullptr || label[-1] != *label) count = &counts[{run.unit, run.label, predicted}];
          ++*count;
          mistakes += static_cast<std::size_t>(predicted != run.label);
          if (is_probe(pixel, i, totals[run.label])) test.probes.push_back({i, pixel, run.label, predicted});
        }
      });
      if (test.would_show(mistakes)) test.show({{i, area}, mistakes, mistakes_picture(image, area, labels, reader)});
    };
    naming_file(image.sample.name(),
                [&] { scorer.sweep(reader, image.sample, marked_areas(image), {}, best_classes, compare); });
    test.add_counts(i, counts);
    progress.advance();
  }
  return test;
}

}  // namespace svmtool
