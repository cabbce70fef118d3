#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "svmtool/matrix.hpp"

namespace svmtool {

/// Positions among the nodes of a lattice: x counts columns, and y rows.
using LevelCurve = std::vector<cv::Point2d>;

/// The outlines of the regions in which `field` exceeds `level`, by marching squares. Every curve is closed: a region
/// that reaches the edge of the lattice is closed along that edge. Filled by the even-odd rule, they give the regions.
std::vector<LevelCurve> level_curves(const Matrix<double>& field, double level);

}  // namespace svmtool
