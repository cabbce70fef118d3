#include "document/heat_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "document/mustache.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

// In pixels.
constexpr double kCellHeight = 30;
constexpr double kMinCellWidth = 34;
constexpr double kWidestLabel = 150;
constexpr double kTitleSpace = 26;
constexpr double kLabelGap = 7;
constexpr double kBarWidth = 100;
constexpr double kBarSpace = 24;

/// A generous guess at the width of UTF-8 text in the plots' font, since only the viewer can measure it.
double text_width(std::string_view text) {
  double width = 0;
  for (const unsigned char byte : text) {
    if (byte >= 0xE0) {
      width += 13;  // Starts a character of three or four bytes: East Asian scripts and emoji are square.
    } else if (byte < 0x80 || byte >= 0xC0) {
      width += byte >= 'A' && byte <= 'Z' ? 9 : 7;
    }
  }
  return width;
}

/// `label`, printable, and cut between characters if it is too wide.
std::string fitted_label(const std::string& label) {
  const std::string text = printable(label);
  std::string_view kept = text;
  while (text_width(kept) > kWidestLabel || !is_utf8(kept)) kept.remove_suffix(1);
  return std::string(kept) + (kept.size() < text.size() ? "…" : "");
}

double widest_label(const HeatAxis& axis) {
  double widest = 0;
  for (const std::string& label : axis.labels) widest = std::max(widest, text_width(fitted_label(label)));
  return widest;
}

std::string shade_colour(double shade) {
  constexpr std::array<double, 3> kLightest{244, 248, 252};
  constexpr std::array<double, 3> kDarkest{8, 72, 140};
  std::string colour = "#";
  for (std::size_t i = 0; i < kLightest.size(); ++i) {
    colour += fmt::format("{:02x}", std::lround(std::lerp(kLightest[i], kDarkest[i], shade)));
  }
  return colour;
}

/// The labels of `axis`, each at the middle of its cells.
View label_views(const HeatAxis& axis, double step) {
  View views = View::array();
  for (const std::string& label : axis.labels) {
    const double middle = (static_cast<double>(views.size()) + 0.5) * step;
    views.push_back({{"at", middle}, {"text", fitted_label(label)}, {"tooltip", label}});
  }
  return views;
}

View bar_steps() {
  constexpr int kSteps = 10;
  View views = View::array();
  for (int step = 0; step < kSteps; ++step)
    views.push_back({{"at", step * kBarWidth / kSteps}, {"fill", shade_colour(step / (kSteps - 1.0))}});
  return views;
}

View cell_views(const HeatMap& map, double cell_width) {
  constexpr double kDarkShade = 0.68;  // From here on, white text has more contrast than black.
  View views = View::array();
  for (const HeatCell& cell : map.cells) {
    const std::size_t row = views.size() / map.columns.labels.size();
    const std::size_t column = views.size() % map.columns.labels.size();
    views.push_back({{"x", static_cast<double>(column) * cell_width},
                     {"y", static_cast<double>(row) * kCellHeight},
                     {"fill", shade_colour(cell.shade)},
                     {"dark", cell.shade > kDarkShade},
                     {"text", cell.text},
                     {"tooltip", cell.tooltip},
                     {"anchor", cell.anchor},
                     {"marked", cell.marked}});
  }
  return views;
}

}  // namespace

std::string heat_map_svg(const HeatMap& map) {
  double cell_width = kMinCellWidth;
  for (const HeatCell& cell : map.cells) cell_width = std::max(cell_width, text_width(cell.text) + kLabelGap);
  const double grid_width = cell_width * static_cast<double>(map.columns.labels.size());
  const double grid_height = kCellHeight * static_cast<double>(map.rows.labels.size());

  // Column labels that do not fit under their cells are turned by 45 degrees.
  const bool slanted = widest_label(map.columns) > cell_width;
  const double label_height = 18 + (slanted ? widest_label(map.columns) * std::sqrt(0.5) : 0);
  const double left = kTitleSpace + widest_label(map.rows) + kLabelGap;
  // A grid that is smaller than a title gets a margin on both sides, so that the title is still centred on it.
  const double top = kTitleSpace + std::max(0.0, (text_width(map.rows.title) - grid_height) / 2 - kTitleSpace);
  const double bottom = std::max(top, label_height + kTitleSpace);
  const double right = std::max(kLabelGap, (text_width(map.columns.title) - grid_width) / 2);

  const double bar_left = text_width(map.ends[0]) + kLabelGap;
  const double bar_right = bar_left + kBarWidth + kLabelGap + text_width(map.ends[1]);

  return fill_template("heat_map.svg",
                       {{"title", map.title},
                        {"width", std::max({left + grid_width + right, 1.2 * text_width(map.title), bar_right})},
                        {"height", top + grid_height + bottom + kBarSpace},
                        {"bar",
                         {{"x", bar_left},
                          {"y", top + grid_height + bottom + 4},
                          {"light", map.ends[0]},
                          {"dark", map.ends[1]},
                          {"steps", bar_steps()}}},
                        {"left", left},
                        {"top", top},
                        {"grid_height", grid_height},
                        {"cell_width", cell_width},
                        {"cell_height", kCellHeight},
                        {"cell_middle", cell_width / 2},
                        {"cells", cell_views(map, cell_width)},
                        {"row_labels", label_views(map.rows, kCellHeight)},
                        {"column_labels", label_views(map.columns, cell_width)},
                        {"slanted", slanted},
                        {"row_title", map.rows.title},
                        {"row_title_y", top + grid_height / 2},
                        {"column_title", map.columns.title},
                        {"column_title_x", left + grid_width / 2},
                        {"column_title_y", top + grid_height + label_height + 18}});
}

}  // namespace svmtool
