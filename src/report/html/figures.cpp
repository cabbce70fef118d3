#include "report/html/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <string_view>
#include <vector>

#include "base/indices.hpp"
#include "base/statistics.hpp"
#include "report/html/heat_map.hpp"
#include "report/html/mustache.hpp"
#include "report/text/cv_wording.hpp"
#include "report/text/table.hpp"
#include "report/text/text.hpp"
#include "report/text/wording.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/report.hpp"

namespace svmtool {
namespace {

// In pixels, as templates/errors.svg has them.
constexpr double kErrorAxisLength = 330;
constexpr double kErrorRowHeight = 56;
constexpr double kErrorMargins = 76;

/// The least round step that covers 0 to `largest` in at most five steps.
double error_tick_step(double largest) {
  for (const double step : {0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2}) {
    if (5 * step >= largest) return step;
  }
  return 0.25;
}

View bar_view(Task task, const MeanAndDeviation& error, double pixels_per_unit) {
  return {{"length", error.mean * pixels_per_unit},
          {"low", std::max(0.0, error.mean - error.deviation) * pixels_per_unit},
          {"high", (error.mean + error.deviation) * pixels_per_unit},
          {"text", error_text(task, error.mean, 1)}};
}

Table confusion_numbers(const Confusion& confusion, std::span<const std::string> classes) {
  Table table{{"class"}};
  for (std::size_t label = 0; label < classes.size(); ++label) {
    table.header.push_back(classes[label]);
    table.rows.push_back({classes[label]});
    for (const std::size_t count : confusion.row(label)) table.rows.back().push_back(std::to_string(count));
  }
  return table;
}

/// "search-rgb-log". The name of a feature set may come from a file, so only harmless characters are kept.
std::string search_file_stem(const CvRow& row) {
  constexpr std::string_view kHarmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+";
  std::string features = row.features;
  std::ranges::replace_if(
      features, [&](char c) { return kHarmless.find(c) == std::string_view::npos; }, '_');
  return fmt::format("search-{}-{}", features, row.kernel->name);
}

}  // namespace

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

Figure error_figure(const CvReport& report) {
  const std::vector<CvRow>& rows = report.result.rows;
  const Task task = report.result.task;
  const bool is_share = task != Task::Regression;
  double largest = is_share ? 0.01 : 1e-100;
  for (const CvRow& row : rows) {
    largest = std::max({largest, row.validation_error.mean + row.validation_error.deviation,
                        row.test_error.mean + row.test_error.deviation});
  }
  const double step = is_share ? error_tick_step(largest) : round_step(largest / 5);
  const int step_count = static_cast<int>(std::ceil(largest / step));
  const double pixels_per_unit = kErrorAxisLength / (step * step_count);

  View ticks = View::array();
  for (int i = 0; i <= step_count; ++i) {
    ticks.push_back({{"x", i * step * pixels_per_unit}, {"text", short_number((is_share ? 100 : 1) * i * step)}});
  }
  View bars = View::array();
  for (std::size_t r = 0; r < rows.size(); ++r) {
    bars.push_back({{"y", static_cast<double>(r) * kErrorRowHeight},
                    {"name", row_name(report, r)},
                    {"best", rows.size() > 1 && r == report.result.best},
                    {"validation", bar_view(task, rows[r].validation_error, pixels_per_unit)},
                    {"test", bar_view(task, rows[r].test_error, pixels_per_unit)}});
  }
  const double plot_height = static_cast<double>(rows.size()) * kErrorRowHeight;
  const View view{{"height", plot_height + kErrorMargins},
                  {"plot_height", plot_height},
                  {"ticks", ticks},
                  {"rows", bars},
                  {"measure", error_title(task)}};
  return {fill_template("errors.svg", view), error_numbers(report.result)};
}

Figure reliability_figure(std::span<const ReliabilityBin> bins) {
  // In pixels, as templates/reliability.svg has them.
  constexpr double kSide = 280;
  constexpr double kLargestRadius = 11;
  constexpr double kLeastRadius = 2;

  const std::size_t fullest = std::ranges::max(bins, {}, &ReliabilityBin::samples).samples;
  Table numbers{{"confidence", "accuracy", "samples"}};
  View points = View::array();
  for (const ReliabilityBin& bin : bins) {
    if (bin.samples == 0) continue;
    numbers.rows.push_back({fmt::to_string(bin.confidence), fmt::to_string(bin.accuracy), fmt::to_string(bin.samples)});
    points.push_back({{"x", bin.confidence * kSide},
                      {"y", (1 - bin.accuracy) * kSide},
                      {"radius", std::max(kLeastRadius, kLargestRadius * std::sqrt(share(bin.samples, fullest)))},
                      {"confidence", percent(bin.confidence)},
                      {"accuracy", percent(bin.accuracy)},
                      {"samples", bin.samples}});
  }
  View ticks = View::array();
  for (int value = 0; value <= 100; value += 20) {
    ticks.push_back({{"x", kSide * value / 100}, {"y", kSide * (100 - value) / 100}, {"text", value}});
  }
  return {fill_template("reliability.svg", {{"points", points}, {"ticks", ticks}}), numbers};
}

Indices heat_map_classes(const Confusion& confusion) {
  const std::size_t count = confusion.rows();
  if (count <= kMostClassesInHeatMap) return all_indices(count);

  // Mistakes by frequency, then right answers, in case there are too few mistakes to fill the map.
  Indices cells;
  for (std::size_t cell = 0; cell < count * count; ++cell) {
    if (confusion.values()[cell] > 0) cells.push_back(cell);
  }
  std::ranges::stable_sort(cells, std::greater(), [&](std::size_t cell) {
    return cell / count == cell % count ? 0 : confusion.values()[cell];
  });
  std::set<std::size_t> classes;
  for (const std::size_t cell : cells) {
    if (classes.size() + 2 > kMostClassesInHeatMap) break;
    classes.insert({cell / count, cell % count});
  }
  return {classes.begin(), classes.end()};
}

std::string confusion_anchor(std::size_t label, std::size_t predicted) {
  return fmt::format("cell-{}-{}", label, predicted);
}

Figure confusion_figure(const Confusion& confusion, std::span<const std::string> classes, CellLinks links) {
  const Indices drawn = heat_map_classes(confusion);
  const std::vector<std::string> names = select(classes, drawn);
  HeatMap map{"Confusion matrix", {"true class", names}, {"predicted class", names}};
  map.ends = {"none", "all of the true class"};
  if (drawn.size() < classes.size()) map.title += fmt::format(": {} of {} classes", drawn.size(), classes.size());
  for (const std::size_t label : drawn) {
    const std::size_t support = class_metrics(confusion, label).support;
    for (const std::size_t predicted : drawn) {
      HeatCell& cell = map.cells.emplace_back();
      const std::size_t count = confusion(label, predicted);
      if (count == 0) continue;
      cell.text = std::to_string(count);
      cell.shade = std::sqrt(share(count, support));  // The root keeps rare mistakes visible beside the diagonal.
      cell.tooltip = fmt::format("{} → {}: {} of {}", classes[label], classes[predicted], count, support);
      if (links == CellLinks::ToAnchors) cell.anchor = confusion_anchor(label, predicted);
    }
  }
  return {heat_map_svg(map), confusion_numbers(confusion, classes)};
}

std::vector<FigureFile> figure_files(const Features& data, const CvResult& result) {
  const CvReport report{data, result};
  std::vector<FigureFile> files;
  const auto add = [&](const std::string& stem, const Figure& figure) {
    files.push_back({stem + ".svg", figure.svg});
    files.push_back({stem + ".csv", render(figure.numbers, Format::Csv)});
  };
  add("errors", error_figure(report));
  if (result.task == Task::Classes)
    add("confusion", confusion_figure(report.best().confusion, report.result.classes, CellLinks::None));
  if (result.task == Task::Regression) {
    add("fit", fit_figure(report.best().outcomes(), data.samples));
  } else {
    add("reliability", reliability_figure(reliability(report.best().outcomes())));
  }
  if (const auto& detection = report.best().detection; detection && detection->roc) add("roc", roc_figure(*detection));
  for (std::size_t row = 0; row < report.result.rows.size(); ++row) {
    add(search_file_stem(report.result.rows[row]), search_figure(report, row));
  }
  return files;
}

}  // namespace svmtool
