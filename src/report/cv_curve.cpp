#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "document/mustache.hpp"
#include "document/square_plot.hpp"
#include "report/cv.hpp"

// The learning curve of the best row.
namespace svmtool {
namespace {

/// The number of samples doubles from one point to the next, so its axis is logarithmic.
std::string curve_svg(const CvReport& report, std::span<const CurvePoint> curve) {
  constexpr double kWidth = 270;  // In pixels, as templates/curve.svg has them.
  constexpr double kHeight = 180;
  const ErrorUnit& unit = report.task.unit;
  const double scale = unit.is_share ? 100 : 1;
  const double most = std::max(scale * std::ranges::max(curve, {}, &CurvePoint::error).error, 1e-100);
  const double step = most > 1e-100 ? round_step(most / 4) : 1;
  const int steps = cvCeil(most / step);
  View ticks = View::array();
  for (int i = 0; i <= steps; ++i)
    ticks.push_back({{"y", kHeight - kHeight * i / steps}, {"text", fmt::format("{:.10g}", i * step)}});
  const auto octaves = [&](const CurvePoint& point) { return std::log2(share(point.samples, curve.front().samples)); };
  View points = View::array();
  for (const CurvePoint& point : curve) {
    points.push_back({{"x", kWidth * octaves(point) / std::max(octaves(curve.back()), 1e-9)},
                      {"y", kHeight * (1 - scale * point.error / (steps * step))},
                      {"samples", point.samples},
                      {"text", unit.text(point.error, 1)}});
  }
  return fill_template("curve.svg",
                       {{"ticks", ticks}, {"points", points}, {"measure", unit.title()}, {"noun", report.data.noun()}});
}

}  // namespace

std::string curve_text(const CvReport& report) {
  const std::vector<CurvePoint>& curve = report.result.rows[report.result.best].curve;
  if (curve.size() < 2) return "There are too few labels to draw a learning curve, so more are likely to help.";
  const ErrorUnit& unit = report.task.unit;
  const CurvePoint& all = curve.back();
  const CurvePoint& half = curve[curve.size() - 2];
  const std::string step = fmt::format("going from {} to {} took the {} from {} to {}", half.samples,
                                       count_of(all.samples, report.data.noun()), unit.noun, unit.amount(half.error),
                                       unit.amount(all.error));
  const double noise = unit.noise(half.error, report.data.samples.size());
  const double gain = half.error - all.error;
  if (all.error == 0) return "More labels can hardly help, since there is no mistake left.";
  if (gain > std::max(noise, 0.05 * half.error)) {
    return fmt::format("More labels are likely to help: {}. At that rate, twice as many would give about {}.", step,
                       unit.amount(all.error * all.error / half.error));
  }
  // One step may be flat by chance, where the curve as a whole still falls.
  if (curve.size() > 2 && gain > 0 && curve[curve.size() - 3].error - all.error > std::max(noise, 0.1 * all.error))
    return fmt::format("More labels may help a little: {}.", step);
  if (gain + noise > 0.2 * half.error)
    return fmt::format("There are too few mistakes to tell whether more labels would help: {}.", step);
  return fmt::format("More labels are unlikely to help: {}. Better features, or cleaner labels, may do more.", step);
}

void describe_curve(const CvReport& report, Document& document) {
  const std::vector<CurvePoint>& curve = report.result.rows[report.result.best].curve;
  const ErrorUnit& unit = report.task.unit;
  Table table{{"trained on", "test " + unit.title()}, "rr"};
  table.caption = fmt::format("The learning curve of {}.", report.row_name(report.result.best));
  Table numbers{{"samples", "error"}};
  for (const CurvePoint& point : curve) {
    table.rows.push_back({std::to_string(point.samples), unit.text(point.error)});
    numbers.rows.push_back({std::to_string(point.samples), exact(point.error)});
  }
  document.add_to_text(table);
  document.add(Paragraph{curve_text(report)});
  if (curve.size() > 1) document.illustrate([&] { return Plot{"curve", curve_svg(report, curve), numbers}; });
}

}  // namespace svmtool
