#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "svmtool/base/text.hpp"
#include "svmtool/report/inspection/boundary_report.hpp"
#include "svmtool/report/inspection/level_curves.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool {
namespace {

// Lengths are in pixels.
constexpr double kPlotSide = 340;
constexpr double kPlotLeft = 62;
constexpr double kPlotTop = 46;
constexpr double kPanelWidth = kPlotLeft + kPlotSide + 22;
constexpr double kPanelHeight = kPlotTop + kPlotSide + 46;
constexpr double kLegendLine = 22;
constexpr double kLetterWidth = 7;

// Okabe and Ito's colours, which colour-blind readers can tell apart. The shapes also work in grey. As the two counts
// have no common factor, every pair occurs before one repeats.
constexpr std::array kClassColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800"};
constexpr std::array kClassShapes{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z", "m-2.7-2.7h5.4v5.4h-5.4z", "m0-4 3.6 6.2h-7.2z",
                                  "m0-3.8 3.8 3.8-3.8 3.8-3.8-3.8z"};
static_assert(kClassColours.size() * kClassShapes.size() >= kMostMappedClasses);

constexpr std::string_view kRingShape = "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0z";
constexpr std::string_view kCrossShape = "m-5.5-5.5 11 11m0-11-11 11";

constexpr std::string_view kBoundaryPen = R"(fill="none" stroke="#111" stroke-width="1.6" stroke-linejoin="round")";
constexpr std::string_view kMarginPen =
    R"(fill="none" stroke="#333" stroke-width="1.3" stroke-linecap="round" stroke-dasharray="0.1 4")";
constexpr std::string_view kRingPen = R"(fill="none" stroke="#444" stroke-width="0.8")";
constexpr std::string_view kCrossPen = R"(fill="none" stroke="#000" stroke-width="1.5")";

constexpr std::string_view kDocumentMarkup = R"(<svg xmlns="http://www.w3.org/2000/svg" role="img"
 width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#222">
<title>Decision boundaries</title>
<rect width="{width}" height="{height}" fill="#fff"/>
{legend}{panels}</svg>
)";

// The inner svg element clips the curves.
constexpr std::string_view kPanelMarkup = R"svg(<g class="panel" transform="translate({left} {top})">
<text y="-25"><tspan font-size="15" font-weight="bold">{kernel}</tspan><tspan dx="10">{counts}</tspan></text>
<text y="-8" fill="#555">{parameters}</text>
<svg width="{side}" height="{side}">
{plot}</svg>
<rect width="{side}" height="{side}" fill="none" stroke="#888"/>
{axes}</g>
)svg";

/// A name from the data, cut to fit and safe as the text of an element.
std::string svg_label(std::string_view name) {
  constexpr std::size_t kMostBytes = 48;
  std::size_t length = std::min(name.size(), kMostBytes);
  while (length > 0 && length < name.size() && (name[length] & 0xC0) == 0x80) --length;  // Not within a character.
  std::string text = printable(name.substr(0, length)) + (length < name.size() ? "..." : "");
  // XML has no way to write U+FFFE and U+FFFF.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kEscapes{
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}}};
  for (const auto& [from, to] : kEscapes) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

std::string drawn_path(std::string_view role, std::string_view pen, std::string_view outline) {
  return outline.empty() ? "" : fmt::format("<path class=\"{}\" {} d=\"{}\"/>\n", role, pen, outline);
}

std::string class_fill(std::size_t id) { return fmt::format("fill=\"{}\"", kClassColours[id % kClassColours.size()]); }

std::string_view class_shape(std::size_t id) { return kClassShapes[id % kClassShapes.size()]; }

std::string plot_position(double share_x, double share_y) {
  return fmt::format("{:.1f},{:.1f}", share_x * kPlotSide, (1 - share_y) * kPlotSide);
}

/// `shape` at each of the `rows` of `points`.
std::string stamp(std::string_view shape, const Matrix<float>& points, const Indices& rows, const DecisionMaps& plane) {
  std::string outline;
  for (const std::size_t i : rows) {
    outline += 'M' + plot_position(plane.axes[0].share_of(points(i, 0)), plane.axes[1].share_of(points(i, 1)));
    outline += shape;
  }
  return outline;
}

std::string outline_above(const Matrix<double>& field, double level) {
  std::string outline;
  for (const LevelCurve& curve : level_curves(field, level)) {
    char separator = 'M';
    for (const LatticePoint& point : curve) {
      outline += std::exchange(separator, ' ') + plot_position(MapAxis::share_at(point.x), MapAxis::share_at(point.y));
    }
    outline += 'z';
  }
  return outline;
}

/// By how much the class `id` beats the best of the others: positive just where it is predicted.
Matrix<double> lead_of(const std::vector<Matrix<double>>& scores, std::size_t id) {
  Matrix<double> lead = scores[id];
  for (std::size_t node = 0; node < lead.values().size(); ++node) {
    double rival = -HUGE_VAL;
    for (std::size_t c = 0; c < scores.size(); ++c) {
      if (c != id) rival = std::max(rival, scores[c].values()[node]);
    }
    lead.values()[node] -= rival;
  }
  return lead;
}

std::string plot_markup(const Dataset& points, const DecisionMaps& plane, const DecisionMap& map) {
  const std::vector<Indices> members = class_members(plane.labels.ids, map.scores.size());
  std::string regions;
  std::string boundary;
  std::string margins;
  std::string markers;
  for (std::size_t c = 0; c < members.size(); ++c) {
    const std::string region = outline_above(lead_of(map.scores, c), 0);
    regions += drawn_path("region", class_fill(c) + R"( fill-opacity="0.14" fill-rule="evenodd")", region);
    if (c > 0) boundary += region;  // The first class borders only on the others.
    margins += outline_above(map.scores[c], 1);
    markers += drawn_path("points", class_fill(c), stamp(class_shape(c), points.features, members[c], plane));
  }
  const Matrix<float>& support = map.support_vectors;
  return regions + drawn_path("margins", kMarginPen, margins) + drawn_path("boundary", kBoundaryPen, boundary) +
         markers + drawn_path("support", kRingPen, stamp(kRingShape, support, all_indices(support.rows()), plane)) +
         drawn_path("mistakes", kCrossPen, stamp(kCrossShape, points.features, map.mistakes, plane));
}

/// Two to five multiples of 1, 2 or 5 times a power of ten.
std::vector<double> round_values_on(const MapAxis& axis) {
  const double least_step = (axis.high - axis.low) / 5;
  double step = std::pow(10, std::ceil(std::log10(least_step)));
  step /= step / 5 >= least_step ? 5 : step / 2 >= least_step ? 2 : 1;
  std::vector<double> values;
  for (auto k = std::llround(std::ceil(axis.low / step)); static_cast<double>(k) * step <= axis.high; ++k) {
    values.push_back(static_cast<double>(k) * step);
  }
  return values;
}

std::string axes_markup(const Dataset& points, const DecisionMaps& plane) {
  std::string markup;
  std::string ticks;
  // The labels of y run along their axis too, so that long numbers need no more room.
  const auto label = [&](bool is_y, double share, double distance, std::string_view text) {
    markup += fmt::format(R"(<text text-anchor="middle" x="{:.1f}" y="{}"{}>{}</text>)"
                          "\n",
                          (is_y ? share - 1 : share) * kPlotSide, is_y ? 9 - distance : kPlotSide + distance,
                          is_y ? R"svg( transform="rotate(-90)")svg" : "", text);
  };
  for (const bool is_y : {false, true}) {
    const MapAxis& axis = is_y ? plane.axes[1] : plane.axes[0];
    for (const double value : round_values_on(axis)) {
      const double share = axis.share_of(value);
      ticks += is_y ? 'M' + plot_position(0, share) + "h-4" : 'M' + plot_position(share, 0) + "v4";
      label(is_y, share, 17, fmt::format("{:.8g}", value));
    }
    if (!points.space.columns.empty()) label(is_y, 0.5, 33, svg_label(points.space.columns[is_y ? 1 : 0]));
  }
  return drawn_path("ticks", R"(stroke="#888")", ticks) + markup;
}

/// Keys that flow into lines, like words.
class KeyLines {
 public:
  explicit KeyLines(double width) : width_(width) {}

  void add(std::string_view pen, std::string_view shape, std::string_view name) {
    const std::string text = svg_label(name);
    const double length = 40 + kLetterWidth * static_cast<double>(character_count(text));
    if (x_ > kPlotLeft && x_ + length > width_) new_line();
    markup_ += drawn_path("key", pen, fmt::format("M{},{}{}", x_ + 9, y_ - 4, shape));
    markup_ += fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", x_ + 23, y_, text);
    x_ += length;
  }

  void new_line() {
    x_ = kPlotLeft;
    y_ += kLegendLine;
  }

  [[nodiscard]] double height() const { return y_ + 10; }
  [[nodiscard]] const std::string& markup() const { return markup_; }

 private:
  double width_;
  double x_ = kPlotLeft;
  double y_ = kLegendLine;
  std::string markup_;
};

KeyLines boundary_legend(std::span<const std::string> classes, double width) {
  KeyLines legend(width);
  for (std::size_t c = 0; c < classes.size(); ++c) legend.add(class_fill(c), class_shape(c), classes[c]);
  legend.new_line();
  legend.add(kBoundaryPen, "m-9 0h18", "boundary");
  legend.add(kMarginPen, "m-9 0h18", "margin");
  legend.add(kRingPen, kRingShape, "support vector");
  legend.add(kCrossPen, kCrossShape, "mistake");
  return legend;
}

}  // namespace

std::string boundary_svg(const Dataset& points, const DecisionMaps& plane) {
  const std::size_t count = plane.maps.size();
  const std::size_t across = count == 4 ? 2 : std::min<std::size_t>(count, 3);
  const double width = static_cast<double>(across) * kPanelWidth;
  const KeyLines legend = boundary_legend(plane.labels.classes, width);
  const std::string axes = axes_markup(points, plane);

  std::string panels;
  double height = legend.height();
  for (std::size_t i = 0; i < count; ++i) {
    const DecisionMap& map = plane.maps[i];
    if (i % across == 0) height += kPanelHeight;
    const std::string counts =
        count_of(map.support_vectors.rows(), "support vector") + ", " + count_of(map.mistakes.size(), "mistake");
    panels += fmt::format(kPanelMarkup, fmt::arg("left", static_cast<double>(i % across) * kPanelWidth + kPlotLeft),
                          fmt::arg("top", height - kPanelHeight + kPlotTop), fmt::arg("side", kPlotSide),
                          fmt::arg("kernel", map.chosen.kernel.type->name), fmt::arg("counts", counts),
                          fmt::arg("parameters", parameter_ranges({&map.chosen, 1})),
                          fmt::arg("plot", plot_markup(points, plane, map)), fmt::arg("axes", axes));
  }
  return fmt::format(kDocumentMarkup, fmt::arg("width", width), fmt::arg("height", height),
                     fmt::arg("legend", legend.markup()), fmt::arg("panels", panels));
}

}  // namespace svmtool
