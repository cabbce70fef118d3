#include "training/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "data/labels.hpp"
#include "features/feature_space.hpp"
#include "kernel/gram.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/training.hpp"
#include "training/held_out.hpp"
#include "training/training_set.hpp"

namespace svmtool {
namespace {

/// "largest" or "smallest" if the search is pressed against that end of the values that `value_of` gives; else empty.
std::string_view pressed_end(const Search& search, const std::function<double(const GridPoint&)>& value_of) {
  const double chosen = value_of(search.chosen());
  bool has_smaller = false;
  bool has_larger = false;
  double runner_up = 1;
  for (const GridPoint& point : search.points) {
    has_smaller = has_smaller || value_of(point) < chosen;
    has_larger = has_larger || value_of(point) > chosen;
    if (value_of(point) != chosen) runner_up = std::min(runner_up, point.validation_error);
  }
  const double error = search.chosen().validation_error;
  if (has_smaller == has_larger || runner_up - error <= standard_error((error + runner_up) / 2, search.samples))
    return {};
  return has_smaller ? "largest" : "smallest";
}

/// Each parameter whose best value is at an end of its grid that could be wider, and ahead of every point away from
/// that end by over a standard error; with the name of that end.
std::vector<std::pair<std::string_view, std::string_view>> grid_edges(const Search& search) {
  const Kernel& kernel = search.chosen().kernel;
  std::vector<std::pair<std::string_view, std::string_view>> edges;
  const std::string_view cost_end = pressed_end(search, &GridPoint::cost);
  if (!cost_end.empty()) edges.emplace_back("C", cost_end);
  for (const Parameter parameter : kernel.type->parameters()) {
    const std::string_view end =
        pressed_end(search, [&](const GridPoint& point) { return point.kernel.parameters[parameter]; });
    const double value = kernel.parameters[parameter];
    const double step = parameter == Parameter::Degree ? 1 : std::abs(value) / 100;
    if (end.empty() || !info(parameter).allows(end == "largest" ? value + step : value - step)) continue;
    edges.emplace_back(info(parameter).name, end);
  }
  return edges;
}

std::string column_name(const FeatureSpace& space, std::size_t column) {
  return space.columns.empty() ? std::to_string(column + space.first_index.value_or(1))
                               : in_quotes(space.columns[column]);
}

void warn_of_dominant_column(const Features& data, Observer& observer) {
  constexpr double kNearlyAll = 0.99;
  const Matrix<float>& features = data.vectors;
  // Squared distances from any one row show the columns' scales, in one pass.
  std::vector<double> spreads(features.cols());
  for (std::size_t i = 1; i < features.rows(); ++i) {
    for (std::size_t j = 0; j < features.cols(); ++j) {
      const double step = features(i, j) - features(0, j);
      spreads[j] += step * step;
    }
  }
  const std::size_t largest = argmax(spreads);
  const double total = std::accumulate(spreads.begin(), spreads.end(), 0.0);
  if (spreads[largest] == total || spreads[largest] < kNearlyAll * total) return;
  observer.warning({fmt::format(
      "column {} varies so much more than the others that they hardly count; divide each column by its deviation",
      column_name(data.space, largest))});
}

void warn_of_counting_columns(const Features& data, Observer& observer) {
  constexpr std::size_t kLeastRows = 10;
  const Matrix<float>& features = data.vectors;
  for (std::size_t j = 0; j < features.cols() && features.rows() >= kLeastRows; ++j) {
    std::size_t i = 1;
    while (i < features.rows() && features(i, j) == features(i - 1, j) + 1) ++i;
    if (i < features.rows()) continue;
    observer.warning({fmt::format("column {} counts the rows, and gives the labels away if they are sorted; remove it",
                                  column_name(data.space, j))});
  }
}

void warn_of_repeated_rows(const Features& data, Observer& observer) {
  std::unordered_set<std::uint64_t> seen;
  std::size_t repeats = 0;
  for (const Sample& sample : data.samples)
    repeats += sample.group.empty() && !seen.insert(sample.content).second ? 1 : 0;
  if (100 * repeats <= data.samples.size()) return;
  observer.warning({fmt::format(
      "{} of the {} rows repeat another; if they are copies, errors will look too low unless copies share a group",
      repeats, data.samples.size())});
}

}  // namespace

void warn_about_searches(std::span<const Search* const> searches, Observer& observer) {
  const std::string_view kernel = searches.front()->chosen().kernel.type->name;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> edges;
  std::size_t points = 0;
  std::size_t unconverged = 0;
  for (const Search* search : searches) {
    for (const auto& edge : grid_edges(*search)) ++edges[edge];
    points += search->points.size();
    unconverged += std::ranges::count(search->points, false, &GridPoint::converged);
  }
  for (const auto& [edge, count] : edges) {
    if (2 * count < searches.size()) continue;
    observer.warning(
        {fmt::format("{}: the best `{}` is the {} tried, on the edge of the grid", kernel, edge.first, edge.second),
         {Diagnosis::GridEdge, "", std::string(edge.first)}});
  }
  if (unconverged == 0) return;
  observer.warning(
      {fmt::format(
           "{}: the solver did not converge at {} of {}, where the validation error is rough; a smaller C helps",
           kernel, unconverged, count_of(points, "grid point")),
       {Diagnosis::NotConverged}});
}

void warn_of_unconverged_model(const Kernel& kernel, Observer& observer) {
  observer.warning(
      {fmt::format("{}: the solver did not converge on the final model; use a smaller C, or scale the features",
                   kernel.type->name),
       {Diagnosis::NotConverged}});
}

void warn_of_scarce_groups(const LabelledData& data, std::size_t folds, Observer& observer) {
  const std::vector<Indices> members = class_members(data.labels.ids, data.class_count());
  std::vector<std::string> scarce;
  for (std::size_t c = 0; c < members.size(); ++c) {
    const Indices units = select(data.units, members[c]);
    if (std::set(units.begin(), units.end()).size() < std::min(folds, units.size()))
      scarce.push_back(data.labels.classes[c]);
  }
  if (scarce.empty()) return;
  observer.warning(
      {fmt::format("fewer than {} groups or distinct images in {}: such a class is missing from some folds, which "
                   "distorts the error",
                   folds, list_some(scarce))});
}

KernelGrid grid_for_data(KernelGrid grid, const Features& data, std::span<const Subspace> parts, Observer& observer) {
  grid.validate();
  if (std::ranges::none_of(grid.types, &KernelType::needs_non_negative)) return grid;
  for (const Subspace& part : parts) {
    for (std::size_t b = 0; b < part.offsets.size(); ++b) {
      const auto block = data.vectors.view().col_range(part.offsets[b], part.space.blocks[b].size);
      if (has_negative_value(block)) grid.adapt_to_negative_features(observer);
    }
  }
  return grid;
}

void warn_about_table(const Features& data, Observer& observer) {
  if (data.space.extractor) return;
  warn_of_dominant_column(data, observer);
  warn_of_counting_columns(data, observer);
  warn_of_repeated_rows(data, observer);
}

}  // namespace svmtool
