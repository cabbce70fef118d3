#include "learning/advice.hpp"

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace svmtool {
namespace {

/// "largest" or "smallest" if the best point lies at that end of the values that `value_of` gives, and beats all other
/// values by over a standard error. Otherwise it is empty.
std::string_view pressed_end(const Search& search, const Task& task,
                             const std::function<double(const GridPoint&)>& value_of) {
  const double chosen = value_of(search.chosen());
  bool has_smaller = false;
  bool has_larger = false;
  double runner_up = HUGE_VAL;
  for (const GridPoint& point : search.points) {
    has_smaller = has_smaller || value_of(point) < chosen;
    has_larger = has_larger || value_of(point) > chosen;
    if (value_of(point) != chosen) runner_up = std::min(runner_up, point.validation_error);
  }
  const double error = search.chosen().validation_error;
  if (has_smaller == has_larger || runner_up - error <= task.unit.noise((error + runner_up) / 2, search.samples))
    return {};
  return has_smaller ? "largest" : "smallest";
}

/// Each parameter whose grid should be wider, with the name of the end at which it should grow.
std::vector<std::pair<std::string_view, std::string_view>> grid_edges(const Search& search, const Task& task) {
  const Kernel& kernel = search.chosen().kernel;
  std::vector<std::pair<std::string_view, std::string_view>> edges;
  const std::string_view cost_end = pressed_end(search, task, &GridPoint::cost);
  if (!cost_end.empty()) edges.emplace_back("C", cost_end);
  for (const Parameter parameter : kernel.type->parameters()) {
    const std::string_view end =
        pressed_end(search, task, [&](const GridPoint& point) { return point.kernel.parameters[parameter]; });
    const double value = kernel.parameters[parameter];
    const double step = parameter == Parameter::Degree ? 1 : std::abs(value) / 100;
    if (end.empty() || !info(parameter).allows(end == "largest" ? value + step : value - step)) continue;
    edges.emplace_back(info(parameter).name, end);
  }
  return edges;
}

}  // namespace

void warn_about_searches(std::span<const Search* const> searches, const Task& task, Observer& observer) {
  const std::string_view kernel = searches.front()->chosen().kernel.type->name;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> edges;
  std::size_t points = 0;
  std::size_t unconverged = 0;
  for (const Search* search : searches) {
    for (const auto& edge : grid_edges(*search, task)) ++edges[edge];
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

void warn_of_unconverged_model(const KernelType& kernel, Observer& observer) {
  observer.warning(
      {fmt::format("{}: the solver did not converge on the final model; use a smaller C, or scale the features",
                   kernel.name),
       {Diagnosis::NotConverged}});
}

}  // namespace svmtool
