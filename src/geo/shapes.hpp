#pragma once

#include <functional>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace svmtool {

/// A polygon with its holes, or else a line or a point.
struct Outline {
  std::vector<std::size_t> starts;  ///< Where each ring starts among the vertices, and where the last ends.
  bool is_area = true;
};

/// One marked thing.
struct Shape {
  std::string label;
  std::string picture{};  ///< The file that it was drawn on, if an attribute says.
  std::vector<Outline> outlines{};
};

struct Shapes {
  std::vector<Shape> shapes;
  std::vector<cv::Point2d> vertices;
  std::string projection;      ///< Empty if the file names none.
  std::string attribute;       ///< The one that gave the labels.
  std::size_t unlabelled = 0;  ///< Left out for want of a label or of a place.
};

struct ChosenAttributes {
  std::size_t label = 0;
  std::optional<std::size_t> picture;
};
/// Chooses among the attributes of a layer.
using AttributeChoice = std::function<ChosenAttributes(const std::vector<std::string>&)>;

/// Reads polygons, lines and points from any file that GDAL knows. `layer_name` may be empty if there is only one.
/// Errors leave out the file's name.
Shapes read_shapes(const std::string& path, const std::string& layer_name, const AttributeChoice& choose);

}  // namespace svmtool
