// What classifiers of points in the plane decide everywhere around those points.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"
#include "svmtool/training/options.hpp"
#include "svmtool/training/search.hpp"

namespace svmtool {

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

struct DecisionMaps {
  Labels labels;
  std::array<MapAxis, 2> axes;
  std::vector<DecisionMap> maps;  ///< One for each kernel.
};

/// More could not be told apart in a picture.
constexpr std::size_t kMostMappedClasses = 28;

/// Trains each kernel of the grid on `points`, as `train_model` does. Throws unless they have two features.
DecisionMaps map_decisions(const Dataset& points, TrainingOptions options, Observer& observer);

}  // namespace svmtool
