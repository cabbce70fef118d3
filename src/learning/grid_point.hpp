#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "document/json.hpp"
#include "kernel/kernel.hpp"
#include "related/related.hpp"
#include "svmtool/training.hpp"

// The points that a search tries, and which of them wins.
//
// An error counts mistakes, so on an easy set most of a grid ties. The tied points are not alike: at the smallest C
// every sample is a support vector at its bound, the decisions hardly vary, and the bias is arbitrary. Such a machine
// may rank the held-out samples perfectly and still put the final model's boundary anywhere. The margin loss is smooth
// and is low only where the decisions reach their margins, so it breaks the ties.
namespace svmtool {

class Task;

/// What is done to columns that come in their own units. It is fitted on training samples alone.
enum class ColumnScaling {
  Usual,         ///< A table's columns stay as they are, and bands are standardised.
  Standardized,  ///< Every column gets the mean 0 and the deviation 1.
  Uncentred,     ///< Every column gets the deviation 1 and keeps its sign, which some kernels need.
  ByRelevance,   ///< Bands are standardised, and then weighted by how much each tells of the targets.
};

struct GridPoint {
  Kernel kernel;
  double cost = 1;
  double validation_error = 0;
  bool converged = true;
  std::optional<double> mix{};  ///< Set if the features have both a network and other descriptors.
  ColumnScaling scaling = ColumnScaling::Usual;
  /// The mean squared hinge loss of the held-out decisions, which breaks ties in the validation error. For a regression
  /// it is the mean squared error, in variances of the targets.
  double margin_loss = 0;
};

/// The validation error of one kernel type over its grid.
struct Search {
  std::vector<GridPoint> points;  ///< C ascends; within one C, the kernel's parameters are in grid order.
  std::size_t best = 0;           ///< The point with the least error; of several, the one with the least margin loss.
  std::size_t samples = 0;        ///< How many were held out in turn: fewer than all on a large or a tuned set.

  [[nodiscard]] const GridPoint& chosen() const { return points[best]; }
};

/// Whether `a` has less validation error than `b`, or the same and less margin loss.
bool does_better(const GridPoint& a, const GridPoint& b);

/// Whether `a` beats `b` by more than the noise of a validation on `samples`: by over a standard error, or by a fifth
/// of the margin loss with no more error.
bool does_clearly_better(const GridPoint& a, const GridPoint& b, const Task& task, std::size_t samples);

/// The position of the winner among the `points` of one grid, which were validated on `samples`. `are_few` says that
/// those are a small part of the training samples, so that the error alone is too rough to choose by.
std::size_t best_point(std::span<const GridPoint> points, const Task& task, std::size_t samples, bool are_few = false);

/// "C=4..16 beta=1": the span of each parameter over `points`.
std::string parameter_ranges(std::span<const GridPoint> points);
OrderedJson parameters_json(const GridPoint& point);

/// What `train` did on the way to its model.
struct Trained::Summary {
  /// The best point of each feature set and kernel, with the set's name.
  std::vector<std::pair<std::string, GridPoint>> candidates;
  std::size_t search_samples = 0;  ///< 0 if there was nothing to choose on a large set, so that no search ran.
  std::size_t calibration_samples = 0;
  double calibration_error = 0;
  Grouping grouping{};
};

}  // namespace svmtool
