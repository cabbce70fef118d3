#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "features/weighting.hpp"
#include "learning/grid_point.hpp"
#include "svmtool/inspect.hpp"

// What the results of svmtool/inspect.hpp hold.
namespace svmtool {

struct FixedKernel::Contents {
  Kernel kernel;
  FeatureSpace space;
  Weighting weighting;
  Vectors columns;  ///< The weighted features of the samples that are the columns.
  std::vector<std::string> classes;
  std::uint64_t seed = 0;
};

/// The range of one feature that is shown, and the lattice on it.
struct MapAxis {
  static constexpr std::size_t kCells = 160;
  /// There is one more node beyond each end, so that curves can be closed out of sight.
  static constexpr std::size_t kNodes = kCells + 3;

  double low = 0;
  double high = 1;

  /// Where `node` lies: 0 is `low`, and 1 is `high`.
  static constexpr double share_at(double node) { return (node - 1) / kCells; }
  [[nodiscard]] double share_of(double value) const { return (value - low) / (high - low); }
  [[nodiscard]] double value_at(std::size_t node) const {
    return low + share_at(static_cast<double>(node)) * (high - low);
  }
};

/// One trained kernel.
struct DecisionMap {
  GridPoint chosen;
  Matrix<float> support_vectors;
  Indices mistakes;                    ///< The training points that it gets wrong.
  std::vector<Matrix<double>> scores;  ///< For each class, its decision value at (y node, x node).
};

struct DecisionPlane {
  std::vector<std::string> classes;  ///< Sorted by name.
  std::array<MapAxis, 2> axes;
  std::vector<DecisionMap> maps;  ///< One for each kernel.
};

/// More classes could not be told apart in a figure.
constexpr std::size_t kMaxMappedClasses = 28;

/// A legend, and a panel for each kernel. The SVG has no ids, so that several can be nested in one document.
std::string boundary_svg(const Features& points, const DecisionPlane& plane);

}  // namespace svmtool
