#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <opencv2/core/types.hpp>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

// The one list into which every source of shapes is read, and the reader of those sources that GDAL knows.
namespace svmtool {

/// A polygon with its holes, or else a line or a point.
struct Outline {
  std::vector<std::size_t> starts;  ///< Where each ring starts among the vertices, and where the last ends.
  bool is_area = true;
};

/// A slice and a time of a stack, from 0.
struct StackPlane {
  std::size_t z = 0;
  std::size_t t = 0;

  bool operator==(const StackPlane&) const = default;
  bool operator<(const StackPlane& other) const { return std::pair(z, t) < std::pair(other.z, other.t); }
};

/// One marked thing.
struct Shape {
  std::string label;    ///< Empty for an area that is to stay unlabelled.
  std::string image{};  ///< The file that it was drawn on, if an attribute says.
  std::vector<Outline> outlines{};
  std::vector<cv::Rect> boxes{};  ///< Whole pixels, for what was painted and not outlined.
  StackPlane plane{};
};

struct Shapes {
  std::vector<Shape> shapes;
  std::vector<cv::Point2d> vertices;
  std::string projection;      ///< Empty if the file names none.
  std::string attribute;       ///< The attribute that gave the labels.
  std::size_t unlabelled = 0;  ///< How many features were left out, for lack of a label or a geometry.
  std::size_t bytes = 0;       ///< The memory that the shapes and their source take.

  /// Gives the last shape a polygon without holes, or else a line or a point.
  void add_outline(std::span<const cv::Point2d> points, bool is_area);
  /// Gives the last shape the rectangle between two opposite corners.
  void add_rectangle(cv::Point2d a, cv::Point2d b);
};

/// The class of objects whose marks name none.
constexpr const char* kUnnamedKind = "object";

struct ChosenAttributes {
  std::optional<std::size_t> label;  ///< Without one, every shape is labelled `kUnnamedKind`.
  std::optional<std::size_t> image;
};
/// Chooses among the attributes of a layer.
using AttributeChoice = std::function<ChosenAttributes(const std::vector<std::string>&)>;

/// Reads polygons, lines and points from a file, through those of GDAL's drivers that stay on this machine.
/// `layer_name` may be empty if there is only one. `encoding` overrules what a shapefile says of its text. Errors leave
/// out the file's name.
Shapes read_shapes(const std::string& path, const std::string& layer_name, const AttributeChoice& choose,
                   const std::string& encoding = "", std::size_t memory = SIZE_MAX);

}  // namespace svmtool
