#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/html/figures.hpp"
#include "report/html/heat_map.hpp"
#include "report/text/cv_wording.hpp"
#include "report/text/table.hpp"
#include "report/text/wording.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/training.hpp"

namespace svmtool {
namespace {

struct MeanPoint : GridPoint {
  std::size_t times_chosen = 0;
};

/// The mean of the folds' searches, in the order of `Search::points`. Each fold fits parameters such as sigma to its
/// own data, so points are matched by their position in the grid, and those parameters are averaged too.
std::vector<MeanPoint> mean_search(const CvRow& row) {
  const std::vector<Parameter> parameters = row.kernel->parameters();
  std::vector<MeanPoint> means;
  means.reserve(row.folds.front().search.points.size());
  for (const GridPoint& point : row.folds.front().search.points) means.push_back({{point.kernel, point.cost}});
  // A running mean leaves a value that all folds share exactly as it is.
  double folds_seen = 0;
  const auto include = [&](double& mean, double value) { mean += (value - mean) / folds_seen; };
  for (const FoldResult& fold : row.folds) {
    ++folds_seen;
    for (std::size_t p = 0; p < means.size(); ++p) {
      const GridPoint& point = fold.search.points[p];
      include(means[p].validation_error, point.validation_error);
      for (const Parameter parameter : parameters) {
        include(means[p].kernel.parameters[parameter], point.kernel.parameters[parameter]);
      }
    }
    ++means[fold.search.best].times_chosen;
  }
  return means;
}

/// A label for each of `kernels`, from the parameters in which they differ. A lone kernel is labelled with its name.
HeatAxis kernel_axis(std::span<const MeanPoint> kernels) {
  const Kernel& first = kernels.front().kernel;
  if (kernels.size() == 1) return {"", {std::string(first.type->name)}};
  HeatAxis axis{"", std::vector<std::string>(kernels.size())};
  for (const Parameter parameter : first.type->parameters()) {
    const auto value = [&](const MeanPoint& point) { return point.kernel.parameters[parameter]; };
    if (std::ranges::count(kernels, first.parameters[parameter], value) == std::ssize(kernels)) continue;
    const std::string_view separator = axis.title.empty() ? "" : ", ";
    axis.title += fmt::format("{}{}", separator, info(parameter).name);
    for (std::size_t k = 0; k < kernels.size(); ++k) {
      axis.labels[k] += fmt::format("{}{:.3g}", separator, value(kernels[k]));
    }
  }
  return axis;
}

Table search_numbers(std::span<const MeanPoint> points) {
  const std::vector<Parameter> parameters = points.front().kernel.type->parameters();
  Table table{{"C", "validation_error", "times_chosen"}};
  for (const Parameter parameter : parameters) table.header.emplace_back(info(parameter).name);
  for (const MeanPoint& point : points) {
    table.rows.push_back(
        {fmt::to_string(point.cost), fmt::to_string(point.validation_error), fmt::to_string(point.times_chosen)});
    for (const Parameter parameter : parameters) {
      table.rows.back().push_back(fmt::to_string(point.kernel.parameters[parameter]));
    }
  }
  return table;
}

}  // namespace

Figure search_figure(const CvReport& report, std::size_t row) {
  const CvRow& searched = report.result.rows[row];
  const std::vector<MeanPoint> points = mean_search(searched);
  const std::size_t kernels = std::ranges::count(points, points.front().cost, &GridPoint::cost);
  const auto ends = std::ranges::minmax(points, {}, &GridPoint::validation_error);
  const double least = ends.min.validation_error;
  const double spread = ends.max.validation_error - least;
  // A cell has room for three digits.
  const Task task = report.result.task;
  const double unit = task == Task::Regression && least > 0 ? std::pow(1000, std::floor(std::log10(least) / 3)) : 1;

  HeatMap map{fmt::format("Validation {} of {}{}", error_title(task), row_name(report, row),
                          unit == 1 ? "" : fmt::format(", × {:g}", unit)),
              kernel_axis(std::span(points).first(kernels)),
              {"log₂ C"}};
  map.ends = {percent(least + spread) + " %", percent(least) + " %"};
  for (std::size_t p = 0; p < points.size(); p += kernels) {
    map.columns.labels.push_back(fmt::format("{:.3g}", std::log2(points[p].cost)));
  }
  for (std::size_t k = 0; k < kernels; ++k) {
    for (std::size_t p = k; p < points.size(); p += kernels) {
      const MeanPoint& point = points[p];
      // The root spends most of the shades near the least error, where the differences matter.
      map.cells.push_back(
          {.text = error_text(task, point.validation_error / unit, point.validation_error < 0.9995 ? 1 : 0),
           .shade = spread > 0 ? 1 - std::sqrt((point.validation_error - least) / spread) : 1,
           .tooltip = fmt::format("{}: chosen in {} of {} folds", parameter_ranges(std::vector<GridPoint>{point}),
                                  point.times_chosen, searched.folds.size()),
           .marked = point.times_chosen > 0});
    }
  }
  return {heat_map_svg(map), search_numbers(points)};
}

}  // namespace svmtool
