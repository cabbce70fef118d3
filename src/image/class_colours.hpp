#pragma once

#include <opencv2/core/matx.hpp>
#include <optional>
#include <string>

namespace svmtool {

/// The red, green and blue of a name such as #ff0000.
std::optional<cv::Vec3b> named_colour(const std::string& name);

/// The colour that a class's name spells, or else one for its position among the classes.
cv::Vec3b class_colour(const std::string& name, std::size_t position);

}  // namespace svmtool
