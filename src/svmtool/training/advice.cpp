#include "svmtool/training/advice.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "svmtool/base/text.hpp"
#include "svmtool/kernel/gram.hpp"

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
  const double middle = (error + runner_up) / 2;
  const double standard_error = std::sqrt(middle * (1 - middle) / static_cast<double>(search.samples));
  if (has_smaller == has_larger || runner_up - error <= standard_error) return {};
  return has_smaller ? "largest" : "smallest";
}

}  // namespace

std::vector<std::string> grid_edges(const Search& search) {
  const Kernel& kernel = search.chosen().kernel;
  std::vector<std::string> edges;
  const auto note = [&](std::string_view flag, std::string_view end) {
    edges.push_back(fmt::format("{0}: the best {1} is the {2} tried, on the edge of the grid; give {1} a wider list",
                                kernel.type->name, flag, end));
  };
  const std::string_view cost_end = pressed_end(search, &GridPoint::cost);
  if (!cost_end.empty()) note("-C", cost_end);
  for (const Parameter parameter : kernel.type->parameters()) {
    const std::string_view end =
        pressed_end(search, [&](const GridPoint& point) { return point.kernel.parameters[parameter]; });
    const double value = kernel.parameters[parameter];
    const double step = parameter == Parameter::Degree ? 1 : std::abs(value) / 100;
    if (end.empty() || !info(parameter).allows(end == "largest" ? value + step : value - step)) continue;
    note(fmt::format("--{}", info(parameter).name), end);
  }
  return edges;
}

void warn_about_searches(std::span<const Search* const> searches, Observer& observer) {
  std::map<std::string, std::size_t> edges;
  std::size_t points = 0;
  std::size_t unconverged = 0;
  for (const Search* search : searches) {
    for (const std::string& edge : grid_edges(*search)) ++edges[edge];
    points += search->points.size();
    unconverged += std::ranges::count(search->points, false, &GridPoint::converged);
  }
  for (const auto& [edge, count] : edges) {
    if (2 * count >= searches.size()) observer.warning(edge);
  }
  if (unconverged == 0) return;
  observer.warning(
      fmt::format("{}: the solver did not converge at {} of {}, where the validation error is rough; a smaller C helps",
                  searches.front()->chosen().kernel.type->name, unconverged, count_of(points, "grid point")));
}

void warn_of_unconverged_model(const Kernel& kernel, Observer& observer) {
  observer.warning(fmt::format(
      "{}: the solver did not converge on the final model; use a smaller C, or scale the features", kernel.type->name));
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
      fmt::format("fewer than {} groups or distinct images in {}: such a class is missing from some folds, which "
                  "distorts the error",
                  folds, list_some(scarce)));
}

KernelGrid grid_for_data(KernelGrid grid, const Dataset& data, std::span<const Subspace> parts, Observer& observer) {
  grid.validate();
  if (std::ranges::none_of(grid.types, &KernelType::needs_non_negative)) return grid;
  for (const Subspace& part : parts) {
    for (std::size_t b = 0; b < part.offsets.size(); ++b) {
      const auto block = data.features.view().col_range(part.offsets[b], part.space.blocks[b].size);
      if (has_negative_value(block)) grid.adapt_to_negative_features(observer);
    }
  }
  return grid;
}

}  // namespace svmtool
