#pragma once

#include <opencv2/core/types.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "data/regions/marking.hpp"
#include "geo/shapes.hpp"
#include "svmtool/dataset.hpp"

namespace svmtool {

/// The shapes in a file that GDAL reads, labelled by the attribute that `options` name or that its names suggest.
Shapes read_labelled_shapes(const std::string& path, const ReadOptions& options);

/// Projects one list of shapes onto one image after another. The list must not be empty.
class Projector {
 public:
  Projector(std::string path, Shapes shapes, const ReadOptions& options)
      : path_(std::move(path)), all_(std::move(shapes)), options_(options) {}

  [[nodiscard]] std::set<StackPlane> planes_of(const std::string& image) const;
  Marking marking_of(const std::string& image, cv::Size size, StackPlane plane);
  void warn(Observer& observer) const;
  /// The error for when no shape has covered a pixel.
  [[nodiscard]] Error missed() const;

 private:
  std::string path_;
  Shapes all_;
  const ReadOptions& options_;
  std::string projection_;
  std::vector<cv::Point2d> ground_;  ///< The vertices in `projection_`.
  std::string miss_;
  std::vector<bool> has_drawn_ = std::vector<bool>(all_.shapes.size());
  std::set<std::string> placeless_;
};

}  // namespace svmtool
