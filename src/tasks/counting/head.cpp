#include "tasks/counting/head.hpp"

#include <opencv2/imgproc.hpp>

#include "image/class_colours.hpp"
#include "tasks/counting/task.hpp"

namespace svmtool {
namespace {

/// Of equal heights, the first in reading order is the peak.
bool is_highest(const Plane& heights, cv::Point at, int radius) {
  const cv::Rect near = grown({at, cv::Size(1, 1)}, radius) & cv::Rect({}, heights.size());
  for (int y = near.y; y < near.br().y; ++y) {
    for (int x = near.x; x < near.br().x; ++x) {
      const cv::Point step = cv::Point(x, y) - at;
      const bool is_earlier = step.y < 0 || (step.y == 0 && step.x < 0);
      const bool beats = is_earlier ? heights(y, x) >= heights(at) : heights(y, x) > heights(at);
      if (beats && step.dot(step) <= radius * radius + 1) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<FoundObject> find_peaks(const PixelScorer& scorer, double width, PixelReader& reader, const Sample& image,
                                    std::span<const cv::Rect> areas) {
  const int radius = cvRound(2 * width);
  const int blur = cvCeil(1.25 * width);
  const auto peaks_in = [&](const WindowScores& scores) {
    std::vector<Plane> smoothed(scores.planes.size());
    Plane heights(scores.covered.size(), 0.0F);
    for (std::size_t c = 0; c < smoothed.size(); ++c) {
      cv::GaussianBlur(scores.planes[c], smoothed[c], {2 * blur + 1, 2 * blur + 1}, width / 2);
      heights += smoothed[c];
    }
    std::vector<FoundObject> peaks;
    for (int i = 0; i < scores.area.area(); ++i) {
      const cv::Point at =
          scores.area.tl() - scores.covered.tl() + cv::Point(i % scores.area.width, i / scores.area.width);
      if (heights(at) < kLowestPeak || !is_highest(heights, at, 1) || !is_highest(heights, at, radius)) continue;
      const auto kind = std::ranges::max_element(smoothed, {}, [&](const Plane& plane) { return plane(at); });
      peaks.push_back({at + scores.covered.tl(), static_cast<ClassId>(kind - smoothed.begin()), heights(at)});
    }
    return peaks;
  };
  std::vector<FoundObject> all;
  scorer.sweep(reader, image, areas, {.margin = radius + blur}, peaks_in,
               [&](const cv::Rect& /*area*/, std::span<const FoundObject> peaks) {
                 all.insert(all.end(), peaks.begin(), peaks.end());
               });
  std::ranges::sort(all, {}, [](const FoundObject& peak) { return std::pair(peak.pixel.y, peak.pixel.x); });
  return all;
}

void draw_ring(cv::Mat& picture, cv::Point2d centre, double radius, const cv::Scalar& colour) {
  const int thickness = radius < 8 ? 1 : 2;
  cv::circle(picture, centre, cvRound(radius), cv::Scalar::all(0), thickness + 1, cv::LINE_AA);
  cv::circle(picture, centre, cvRound(radius), colour, thickness, cv::LINE_AA);
}

CountingHead::CountingHead(const MaskClasses& spelling, PixelView seen_by, PixelScorer scored_by, double bump,
                           std::vector<double> heights)
    : PixelHead(counting_task(), spelling, std::move(seen_by), std::move(scored_by)),
      width(bump),
      thresholds(std::move(heights)) {}

CountingHead::CountingHead(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space)
    : PixelHead(counting_task(), header, file, space),
      width(file.positive(header.at("width"))),
      thresholds(file.finite_numbers("thresholds", classes.size())) {
  file.require(width >= 1 && width <= 64 && std::ranges::min(thresholds) >= kLowestPeak, "its peaks are out of range");
}

std::vector<FoundObject> CountingHead::objects_among(std::vector<FoundObject> peaks) const {
  for (FoundObject& peak : peaks) peak.score /= thresholds[peak.label];
  std::erase_if(peaks, [](const FoundObject& peak) { return peak.score < 1; });
  return peaks;
}

Tally CountingHead::tally(const Sample& image, PixelReader& reader) const {
  Tally found{reader.size_of(image), std::vector<std::uint64_t>(classes.size())};
  found.objects = objects_among(find_peaks(scorer, width, reader, image, reader.windows_of(image)));
  for (const FoundObject& object : found.objects) ++found.totals[object.label];
  return found;
}

cv::Mat CountingHead::draw(const Sample& sample, const Prediction& prediction, int max_side) const {
  const Tally& found = prediction.tally.value();
  // The image has been admitted once, perhaps under a higher limit than the model's.
  PixelReader reader(view, {.max_pixels = UINT64_MAX, .memory = {prediction.memory.bytes}}, classes.size(),
                     /*remembers=*/false, Observer::none());
  cv::Mat picture = reader.overview(sample, max_side);
  const double scale = static_cast<double>(picture.cols) / found.size.width;
  for (const FoundObject& object : found.objects) {
    const cv::Vec3b rgb = class_colour(classes[object.label], object.label);
    draw_ring(picture, cv::Point2d(object.pixel) * scale, std::max(2.0, tolerance() * scale),
              cv::Scalar(rgb[2], rgb[1], rgb[0]));
  }
  return picture;
}

void CountingHead::write(nlohmann::json& header, ContainerWriter& file) const {
  PixelHead::write(header, file);
  header["width"] = width;
  file.put("thresholds", thresholds);
}

void CountingHead::add_figures(const Model::Contents& model, Figures& figures) const {
  PixelHead::add_figures(model, figures);
  figures.emplace_back("objects", fmt::format("are found at least {:.0f} pixels apart", 2 * width));
}

void CountingHead::add_json(const Model::Contents& model, OrderedJson& object) const {
  PixelHead::add_json(model, object);
  object.update({{"tolerance", tolerance()}, {"thresholds", thresholds}});
}

}  // namespace svmtool
