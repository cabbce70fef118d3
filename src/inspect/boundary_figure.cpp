#include <fmt/format.h>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "data/labels.hpp"
#include "document/mustache.hpp"
#include "document/square_plot.hpp"
#include "inspect/contents.hpp"
#include "inspect/level_curves.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

// Lengths are in pixels.
constexpr int kPlotSide = 340;
constexpr int kPlotLeft = 62;
constexpr int kPlotTop = 46;
constexpr int kPanelWidth = kPlotLeft + kPlotSide + 22;
constexpr int kPanelHeight = kPlotTop + kPlotSide + 46;
constexpr int kLegendLine = 22;
constexpr int kLetterWidth = 7;

// Okabe and Ito's colours, which colour-blind readers can tell apart. The shapes also work in grey. As the two counts
// have no common factor, every pair occurs before one repeats.
constexpr std::array kClassColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800"};
constexpr std::array kClassShapes{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z", "m-2.7-2.7h5.4v5.4h-5.4z", "m0-4 3.6 6.2h-7.2z",
                                  "m0-3.8 3.8 3.8-3.8 3.8-3.8-3.8z"};
static_assert(kClassColours.size() * kClassShapes.size() >= kMaxMappedClasses);

constexpr std::string_view kRingShape = "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0z";
constexpr std::string_view kCrossShape = "m-5.5-5.5 11 11m0-11-11 11";

const char* class_colour(std::size_t id) { return kClassColours[id % kClassColours.size()]; }
const char* class_shape(std::size_t id) { return kClassShapes[id % kClassShapes.size()]; }

/// A name from the data, cut to fit.
std::string shortened(std::string_view name) { return excerpt(printable(name), 48); }

std::string plot_position(double share_x, double share_y) {
  return fmt::format("{:.1f},{:.1f}", share_x * kPlotSide, (1 - share_y) * kPlotSide);
}

/// `shape` at each of the `rows` of `points`.
std::string stamp(std::string_view shape, const Matrix<float>& points, const Indices& rows,
                  const DecisionPlane& plane) {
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
    for (const cv::Point2d& point : curve) {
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

/// Two to five multiples of 1, 2 or 5 times a power of ten.
std::vector<double> round_values_on(const MapAxis& axis) {
  const double step = round_step((axis.high - axis.low) / 5);
  std::vector<double> values;
  for (auto k = std::llround(std::ceil(axis.low / step)); static_cast<double>(k) * step <= axis.high; ++k) {
    values.push_back(static_cast<double>(k) * step);
  }
  return values;
}

View panel_view(const Features& points, const DecisionPlane& plane, const DecisionMap& map) {
  const std::vector<Indices> members = class_members(number_classes(points.samples).ids, map.scores.size());
  View classes = View::array();
  std::string boundary;
  std::string margins;
  for (std::size_t c = 0; c < members.size(); ++c) {
    const std::string region = outline_above(lead_of(map.scores, c), 0);
    if (c > 0) boundary += region;  // The first class borders only on the others.
    margins += outline_above(map.scores[c], 1);
    classes.push_back({{"colour", class_colour(c)},
                       {"region", region},
                       {"points", stamp(class_shape(c), points.vectors.dense(), members[c], plane)}});
  }
  const Matrix<float>& support = map.support_vectors;
  return {{"kernel", map.chosen.kernel.type->name},
          {"counts", count_of(support.rows(), "support vector") + ", " + count_of(map.mistakes.size(), "mistake")},
          {"parameters", parameter_ranges({&map.chosen, 1})},
          {"classes", std::move(classes)},
          {"margins", margins},
          {"boundary", boundary},
          {"support", stamp(kRingShape, support, all_indices(support.rows()), plane)},
          {"mistakes", stamp(kCrossShape, points.vectors.dense(), map.mistakes, plane)}};
}

View axes_view(const Features& points, const DecisionPlane& plane) {
  View labels = View::array();
  std::string ticks;
  // The labels of y run along their axis too, so that long numbers need no more room.
  const auto label = [&](bool is_y, double position, int distance, const std::string& text) {
    labels.push_back({{"x", (is_y ? position - 1 : position) * kPlotSide},
                      {"y", is_y ? 9 - distance : kPlotSide + distance},
                      {"turned", is_y},
                      {"text", text}});
  };
  for (const bool is_y : {false, true}) {
    const MapAxis& axis = is_y ? plane.axes[1] : plane.axes[0];
    for (const double value : round_values_on(axis)) {
      const double position = axis.share_of(value);
      ticks += is_y ? 'M' + plot_position(0, position) + "h-4" : 'M' + plot_position(position, 0) + "v4";
      label(is_y, position, 17, fmt::format("{:.8g}", value));
    }
    if (!points.space.columns.empty()) label(is_y, 0.5, 33, shortened(points.space.columns[is_y ? 1 : 0]));
  }
  return {{"ticks", ticks}, {"labels", std::move(labels)}};
}

/// Keys that flow into lines, like words.
class Legend {
 public:
  explicit Legend(int width) : width_(width) {}

  /// `pen` says how the template draws the shape.
  void add(View pen, std::string_view shape, std::string_view name) {
    const std::string text = shortened(name);
    const int length = 40 + kLetterWidth * static_cast<int>(character_count(text));
    if (x_ > kPlotLeft && x_ + length > width_) new_line();
    pen.update(
        {{"outline", fmt::format("M{},{}{}", x_ + 9, y_ - 4, shape)}, {"x", x_ + 23}, {"y", y_}, {"text", text}});
    keys_.push_back(std::move(pen));
    x_ += length;
  }

  void new_line() {
    x_ = kPlotLeft;
    y_ += kLegendLine;
  }

  [[nodiscard]] int height() const { return y_ + 10; }
  [[nodiscard]] const View& keys() const { return keys_; }

 private:
  int width_;
  int x_ = kPlotLeft;
  int y_ = kLegendLine;
  View keys_ = View::array();
};

Legend legend_of(std::span<const std::string> classes, int width) {
  Legend legend(width);
  for (std::size_t c = 0; c < classes.size(); ++c)
    legend.add({{"colour", class_colour(c)}}, class_shape(c), classes[c]);
  legend.new_line();
  legend.add({{"solid", true}}, "m-9 0h18", "boundary");
  legend.add({{"dotted", true}}, "m-9 0h18", "margin");
  legend.add({{"ring", true}}, kRingShape, "support vector");
  legend.add({{"cross", true}}, kCrossShape, "mistake");
  return legend;
}

}  // namespace

std::string boundary_svg(const Features& points, const DecisionPlane& plane) {
  const int count = static_cast<int>(plane.maps.size());
  const int across = count == 4 ? 2 : std::min(count, 3);
  const Legend legend = legend_of(plane.classes, across * kPanelWidth);
  View panels = View::array();
  for (int i = 0; i < count; ++i) {
    View panel = panel_view(points, plane, plane.maps[i]);
    panel["left"] = i % across * kPanelWidth + kPlotLeft;
    panel["top"] = legend.height() + i / across * kPanelHeight + kPlotTop;
    panels.push_back(std::move(panel));
  }
  View view = axes_view(points, plane);
  view.update({{"width", across * kPanelWidth},
               {"height", legend.height() + (count + across - 1) / across * kPanelHeight},
               {"side", kPlotSide},
               {"keys", legend.keys()},
               {"panels", std::move(panels)}});
  return fill_template("boundary.svg", view);
}

}  // namespace svmtool
