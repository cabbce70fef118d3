#include <map>

#include "platform/files.hpp"
#include "tasks/counting/dots.hpp"
#include "tasks/counting/head.hpp"

namespace svmtool {
namespace {

/// A dot, an object, or the two as a pair.
struct DotOutcome {
  cv::Point pixel;
  ClassId truth = PixelTest::kNothing;
  ClassId predicted = PixelTest::kNothing;
};

std::vector<DotOutcome> outcomes_on(const MarkedImage& image, const CountingHead& head, PixelReader& reader) {
  std::vector<FoundObject> objects =
      head.objects_among(find_peaks(head.scorer, head.width, reader, image.sample, marked_areas(image)));
  std::erase_if(objects, [&](const FoundObject& object) { return image.run_at(object.pixel) == nullptr; });
  const DotMatches matches = match_dots(image.dots, objects, head.tolerance());
  std::vector<DotOutcome> outcomes;
  for (std::size_t d = 0; d < image.dots.size(); ++d) {
    const Dot& dot = image.dots[d];
    outcomes.push_back({dot.pixel, dot.label, matches.of_dots[d] ? dot.label : PixelTest::kNothing});
  }
  for (std::size_t o = 0; o < objects.size(); ++o) {
    if (!matches.of_objects[o]) outcomes.push_back({objects[o].pixel, PixelTest::kNothing, objects[o].label});
  }
  return outcomes;
}

void show_mistakes(const MarkedImage& image, std::size_t position, std::span<const DotOutcome> outcomes,
                   PixelReader& reader, PixelTest& test) {
  std::map<std::pair<int, int>, std::vector<DotOutcome>> by_square;
  for (const DotOutcome& outcome : outcomes)
    by_square[{outcome.pixel.y / kWindowSide, outcome.pixel.x / kWindowSide}].push_back(outcome);
  for (const auto& [place, own] : by_square) {
    const std::size_t mistakes =
        std::ranges::count_if(own, [](const DotOutcome& one) { return one.truth != one.predicted; });
    if (!test.would_show(mistakes)) continue;
    const cv::Rect square = square_around({own.front().pixel, cv::Size(1, 1)}, image.size);
    cv::Mat picture = reader.picture(image.sample, square);
    for (const DotOutcome& one : own) {
      draw_ring(picture, one.pixel - square.tl(), test.tolerance,
                one.truth == one.predicted         ? cv::Scalar::all(255)
                : one.truth == PixelTest::kNothing ? cv::Scalar(0, 159, 255)
                                                   : cv::Scalar(255, 200, 0));
    }
    test.show({{position, square}, mistakes, picture});
  }
}

}  // namespace

PixelTest CountingHead::test(const MarkedImages& data, PixelReader& reader) const {
  PixelTest test{.tolerance = tolerance()};
  Progress progress(reader.observer(), "scoring images", data.images.size());
  for (std::size_t i = 0; i < data.images.size(); ++i) {
    progress.advance();
    const MarkedImage& image = data.images[i];
    if (image.runs.empty()) continue;
    // An image with no dot and no object is counted rightly too, so it gets an entry.
    PixelTest::ImageCounts counts{{{image.runs.front().unit, 0, 0}, 0}};
    naming_file(image.sample.name(), [&] {
      const std::vector<DotOutcome> outcomes = outcomes_on(image, *this, reader);
      for (const DotOutcome& one : outcomes) ++counts[{image.run_at(one.pixel)->unit, one.truth, one.predicted}];
      show_mistakes(image, i, outcomes, reader, test);
    });
    test.add_counts(i, counts);
  }
  return test;
}

}  // namespace svmtool
