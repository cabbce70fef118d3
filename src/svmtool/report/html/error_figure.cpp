#include <fmt/format.h>

#include <cmath>

#include "svmtool/report/cv_wording.hpp"
#include "svmtool/report/html/figures.hpp"
#include "svmtool/report/html/mustache.hpp"
#include "svmtool/report/wording.hpp"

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

View bar_view(const MeanAndDeviation& error, double pixels_per_unit) {
  return {{"length", error.mean * pixels_per_unit},
          {"low", std::max(0.0, error.mean - error.deviation) * pixels_per_unit},
          {"high", (error.mean + error.deviation) * pixels_per_unit},
          {"text", percent(error.mean)}};
}

Table error_numbers(const CvResult& result) {
  Table table{{"features", "kernel", "validation_error", "validation_std", "test_error", "test_std"}};
  for (const CvRow& row : result.rows) {
    table.rows.push_back({row.features, std::string(row.kernel->name), fmt::to_string(row.validation_error.mean),
                          fmt::to_string(row.validation_error.deviation), fmt::to_string(row.test_error.mean),
                          fmt::to_string(row.test_error.deviation)});
  }
  return table;
}

}  // namespace

Figure error_figure(const CvReport& report) {
  const std::vector<CvRow>& rows = report.result.rows;
  double largest = 0.01;
  for (const CvRow& row : rows) {
    largest = std::max({largest, row.validation_error.mean + row.validation_error.deviation,
                        row.test_error.mean + row.test_error.deviation});
  }
  const double step = error_tick_step(largest);
  const int step_count = static_cast<int>(std::ceil(largest / step));
  const double pixels_per_unit = kErrorAxisLength / (step * step_count);

  View ticks = View::array();
  for (int i = 0; i <= step_count; ++i) {
    ticks.push_back({{"x", i * step * pixels_per_unit}, {"text", short_number(100 * i * step)}});
  }
  View bars = View::array();
  for (std::size_t r = 0; r < rows.size(); ++r) {
    bars.push_back({{"y", static_cast<double>(r) * kErrorRowHeight},
                    {"name", row_name(report, r)},
                    {"best", rows.size() > 1 && r == report.result.best},
                    {"validation", bar_view(rows[r].validation_error, pixels_per_unit)},
                    {"test", bar_view(rows[r].test_error, pixels_per_unit)}});
  }
  const double plot_height = static_cast<double>(rows.size()) * kErrorRowHeight;
  const View view{
      {"height", plot_height + kErrorMargins}, {"plot_height", plot_height}, {"ticks", ticks}, {"rows", bars}};
  return {fill_template("errors.svg", view), error_numbers(report.result)};
}

}  // namespace svmtool
