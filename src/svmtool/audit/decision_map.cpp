#include "svmtool/audit/decision_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "svmtool/base/error.hpp"
#include "svmtool/model/predictor.hpp"
#include "svmtool/training/advice.hpp"
#include "svmtool/training/train.hpp"

namespace svmtool {
namespace {

/// Both axes get the same unit, since kernels see distances, unless that would squeeze the points into a strip.
std::array<MapAxis, 2> axes_around(const Matrix<float>& points) {
  constexpr double kRoom = 1.2;
  constexpr double kMostSqueeze = 4;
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
    const double extent = own > 0 && own * kMostSqueeze < widest_extent ? own : widest_extent;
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
  // The room around the points may reach below 0, where such a kernel has no value. It shows the decisions at 0.
  if (non_negative) {
    for (float& value : nodes.values()) value = std::max(value, 0.0F);
  }
  return nodes;
}

/// The part of `grid` that concerns `type`. Another kernel's parameter would be a usage error in it.
KernelGrid narrowed_grid(const KernelGrid& grid, const KernelType& type) {
  std::vector<Parameter> used = type.parameters();
  if (type.alias && !grid.given.contains(type.alias->meant)) used.push_back(type.alias->given);
  KernelGrid narrowed{.types = {&type}, .costs = grid.costs};
  for (const Parameter parameter : used) {
    if (grid.given.contains(parameter)) narrowed.given[parameter] = grid.given.at(parameter);
  }
  return narrowed;
}

DecisionMap map_one_kernel(const Dataset& points, const DecisionMaps& plane, const TrainingOptions& options,
                           Observer& observer) {
  Trained trained = train_model(points, {}, options, observer);
  DecisionMap map{.chosen = {trained.model.kernel, trained.model.record.cost, trained.model.record.validation_error},
                  .support_vectors = trained.model.support_vectors};
  trained.model.references.clear();  // No novelty is needed.
  const Predictor predictor(std::move(trained.model));

  const std::vector<Prediction> at_points = predictor.predict(points.features);
  for (std::size_t i = 0; i < at_points.size(); ++i) {
    if (at_points[i].best != plane.labels.ids[i]) map.mistakes.push_back(i);
  }

  const std::vector<Prediction> at_nodes =
      predictor.predict(lattice_nodes(plane.axes, map.chosen.kernel.type->needs_non_negative()));
  map.scores.assign(plane.labels.classes.size(), Matrix<double>(MapAxis::kNodes, MapAxis::kNodes));
  for (std::size_t i = 0; i < at_nodes.size(); ++i) {
    if (!at_nodes[i].failure.empty()) throw Error(at_nodes[i].failure, "scale the features down");
    for (std::size_t c = 0; c < map.scores.size(); ++c) map.scores[c].values()[i] = at_nodes[i].scores[c];
  }
  return map;
}

}  // namespace

DecisionMaps map_decisions(const Dataset& points, TrainingOptions options, Observer& observer) {
  if (points.features.cols() != 2) throw Error("only points with 2 features can be mapped");
  DecisionMaps plane{number_classes(points.samples), axes_around(points.features)};
  if (plane.labels.classes.size() > kMostMappedClasses) {
    throw Error(fmt::format("a picture can show {} classes, but the data has {}", kMostMappedClasses,
                            plane.labels.classes.size()),
                "draw a few of them at a time");
  }

  const KernelGrid grid = grid_for_data(options.grid, points, select_subspaces(points.space, {}), observer);
  for (const KernelType* type : grid.types) {
    options.grid = narrowed_grid(grid, *type);
    plane.maps.push_back(map_one_kernel(points, plane, options, observer));
  }
  return plane;
}

}  // namespace svmtool
