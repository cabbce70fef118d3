#include "tasks/segmentation/head.hpp"

#include <opencv2/core.hpp>

#include "base/memory.hpp"
#include "platform/files.hpp"
#include "tasks/segmentation/task.hpp"

namespace svmtool {
namespace {

/// On two Planes, cv::max would be std::max.
void raise_to(cv::Mat& top, const cv::Mat& plane) { cv::max(top, plane, top); }

}  // namespace

ClassPlane best_classes(const WindowScores& scores) {
  Plane top = scores.planes.front().clone();
  ClassPlane labels(top.size(), std::int16_t{0});
  for (std::size_t c = 1; c < scores.planes.size(); ++c) {
    labels.setTo(static_cast<double>(c), scores.planes[c] > top);
    raise_to(top, scores.planes[c]);
  }
  if (!scores.missing.empty()) labels.setTo(-1, scores.missing);
  return labels(scores.area - scores.covered.tl());
}

SegmentationHead::SegmentationHead(const MaskClasses& spelling, PixelView seen_by, PixelScorer scored_by,
                                   double fitted_sharpness)
    : PixelHead(segmentation_task(), spelling, std::move(seen_by), std::move(scored_by)), sharpness(fitted_sharpness) {}

SegmentationHead::SegmentationHead(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space)
    : PixelHead(segmentation_task(), header, file, space),
      sharpness(std::min(file.positive(header.at("sharpness")), 1e3)) {}

Plane SegmentationHead::confidences(const WindowScores& scores) const {
  Plane top = scores.planes.front().clone();
  for (const Plane& plane : scores.planes) raise_to(top, plane);
  Plane sum(top.size(), 0.0F);
  Plane term;
  for (const Plane& plane : scores.planes) {
    cv::addWeighted(plane, sharpness, top, -sharpness, 0, term);
    cv::exp(cv::max(term, -30), term);
    sum += term;
  }
  return Plane(1 / sum)(scores.area - scores.covered.tl());
}

Tally SegmentationHead::tally(const Sample& image, PixelReader& reader) const {
  Tally found{reader.size_of(image), std::vector<std::uint64_t>(classes.size())};
  const auto count = [&](const cv::Rect& /*window*/, const ClassPlane& labels) {
    for (const std::int16_t label : labels) {
      if (label >= 0) ++found.totals[label];
    }
  };
  scorer.sweep(reader, image, reader.windows_of(image), {}, best_classes, count);
  return found;
}

void SegmentationHead::write(nlohmann::json& header, ContainerWriter& file) const {
  PixelHead::write(header, file);
  header["sharpness"] = sharpness;
}

cv::Mat segment(const Model& model, const Sample& image, const ExtractorOptions& options, Observer& observer) {
  const auto* head = head_if<SegmentationHead>(model);
  if (head == nullptr)
    throw UsageError(fmt::format("the model is {}, and gives pixels no classes", model.task().model_noun));
  PixelReader reader(head->view, options, head->classes.size(), /*remembers=*/false, observer);
  reader.load_network();
  return naming_file(image.name(), [&] {
    const cv::Size size = reader.size_of(image);
    require_memory("holding its classes", options.memory.held + sizeof(int) * size.width * size.height,
                   options.memory.bytes);
    cv::Mat labels(size, CV_32S);
    head->scorer.sweep(reader, image, reader.windows_of(image), {}, best_classes,
                       [&](const cv::Rect& window, const ClassPlane& own) { own.convertTo(labels(window), CV_32S); });
    return labels;
  });
}

}  // namespace svmtool
