#include <fmt/format.h>

#include "base/indices.hpp"
#include "data/targets.hpp"
#include "inspect/contents.hpp"
#include "learning/kernel_head.hpp"
#include "learning/scales.hpp"

namespace svmtool {
namespace {

/// Both axes get the same unit, since kernels see distances, unless that would squeeze the points into a strip.
std::array<MapAxis, 2> axes_around(const Matrix<float>& points) {
  constexpr double kRoom = 1.2;
  constexpr double kMaxSqueeze = 4;
  std::array<MapAxis, 2> axes{{{HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}}};
  double widest_extent = 0;
  for (std::size_t j = 0; j < axes.size(); ++j) {
    for (std::size_t i = 0; i < points.rows(); ++i) {
      axes[j] = {std::min<double>(axes[j].low, points(i, j)), std::max<double>(axes[j].high, points(i, j))};
    }
    widest_extent = std::max(widest_extent, axes[j].high - axes[j].low);
  }
  for (MapAxis& axis : axes) {
    const double middle = (axis.low + axis.high) / 2;
    const double own = axis.high - axis.low;
    const double extent = own > 0 && own * kMaxSqueeze < widest_extent ? own : widest_extent;
    // An axis shorter than the precision of its values would have no length at all.
    const double half = std::max(kRoom * extent / 2, 1e-7 * std::abs(middle));
    axis = {middle - half, middle + half};
  }
  return axes;
}

/// A row for each node, with x varying fastest.
Matrix<float> lattice_nodes(const std::array<MapAxis, 2>& axes, bool non_negative) {
  Matrix<float> nodes(MapAxis::kNodes * MapAxis::kNodes, 2);
  for (std::size_t i = 0; i < nodes.rows(); ++i) {
    nodes(i, 0) = static_cast<float>(axes[0].value_at(i % MapAxis::kNodes));
    nodes(i, 1) = static_cast<float>(axes[1].value_at(i / MapAxis::kNodes));
  }
  // The margin around the points may reach below 0, where some kernels are undefined. It then shows the decision at 0.
  if (non_negative) {
    for (float& value : nodes.values()) value = std::max(value, 0.0F);
  }
  return nodes;
}

/// Undoes any standardisation of `points`.
Matrix<float> unstandardized(Matrix<float> points, const Weighting& weighting) {
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t j = 0; j < weighting.centres.size(); ++j) {
      const double factor = weighting.factors[j];
      points(i, j) = static_cast<float>(weighting.centres[j] + (factor > 0 ? points(i, j) / factor : 0));
    }
  }
  return points;
}

DecisionMap map_one_kernel(const Features& points, const DecisionPlane& plane, const TrainingOptions& options,
                           Observer& observer) {
  const Model model = train(points, options, observer).model;
  const KernelHead& head = kernel_head(model);
  const TrainingRecord& record = model.contents().record;
  DecisionMap map{.chosen = {head.kernel, record.cost, record.validation_error},
                  .support_vectors = unstandardized(head.support_vectors.dense(), head.weighting)};
  const auto predict_all = [&](const Matrix<float>& rows) {
    return head.predict(rows, all_indices(rows.rows()), whole_space(model.space()));
  };

  const std::vector<Prediction> at_points = predict_all(points.vectors.dense());
  for (std::size_t i = 0; i < at_points.size(); ++i) {
    if (plane.classes[at_points[i].best()] != points.samples[i].label()) map.mistakes.push_back(i);
  }

  const std::vector<Prediction> at_nodes =
      predict_all(lattice_nodes(plane.axes, map.chosen.kernel.type->needs_non_negative()));
  map.scores.assign(plane.classes.size(), Matrix<double>(MapAxis::kNodes, MapAxis::kNodes));
  for (std::size_t i = 0; i < at_nodes.size(); ++i) {
    if (const std::optional<Error>& failure = at_nodes[i].failure)
      throw Error(failure->what(), "scale the features down");
    for (std::size_t c = 0; c < map.scores.size(); ++c) map.scores[c].values()[i] = at_nodes[i].scores[c];
  }
  return map;
}

}  // namespace

DecisionMaps map_decisions(const Features& points, const TrainingOptions& options, Observer& observer) {
  points.validate();
  require_class_targets(points.samples, "a boundary");
  if (points.vectors.cols() != 2) throw Error("only points with 2 features can be mapped");
  DecisionPlane plane{number_classes(points.samples).classes, axes_around(points.vectors.dense())};
  if (plane.classes.size() > kMaxMappedClasses) {
    throw Error(
        fmt::format("a picture can show {} classes, but the data has {}", kMaxMappedClasses, plane.classes.size()),
        "draw a few of them at a time");
  }

  const KernelGrid grid = grid_for_data(options, points, select_subspaces(points.space, {}), observer);
  for (const KernelType* type : grid.types) {
    TrainingOptions one = options;
    one.grid = narrowed_grid(grid, *type);
    plane.maps.push_back(map_one_kernel(points, plane, one, observer));
  }
  return {std::make_shared<const DecisionPlane>(std::move(plane))};
}

}  // namespace svmtool
