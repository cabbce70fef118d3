#include "mapping/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "base/progress.hpp"
#include "base/statistics.hpp"
#include "document/wording.hpp"
#include "image/bands.hpp"
#include "image/encode.hpp"
#include "io/signatures.hpp"
#include "mapping/lettering.hpp"

namespace svmtool {
namespace {

cv::Size overlay_size(cv::Size size) {
  const int longer = std::max(size.width, size.height);
  if (longer <= Overlay::kMostSide) return size;
  const auto scaled = [&](int side) { return std::max(1, cvRound(1.0 * side * Overlay::kMostSide / longer)); };
  return {scaled(size.width), scaled(size.height)};
}

/// The mean of the colours at the middle of each cell; NaN where nothing was measured.
cv::Mat_<float> brightness(Scene& scene, const MapGrid& grid, Observer& observer) {
  cv::Mat_<float> grey(grid.cells);
  const std::vector<cv::Rect> windows = grid.windows(scene.chunk());
  Progress progress(observer, "reading the image", windows.size());
  for (const cv::Rect& window : windows) {
    const cv::Rect area = grid.pixels_of(window);
    const Raster raster = scene.read(area);
    const int colours = raster.samples.channels() < 3 ? 1 : 3;
    cv::Mat values;
    raster.samples.convertTo(values, CV_32F, raster.inverted ? -1 : 1);
    for (int i = 0; i < window.area(); ++i) {
      const cv::Point cell = window.tl() + cv::Point(i % window.width, i / window.width);
      const cv::Point pixel = grid.pixel_of(cell) - area.tl();
      const auto* own = values.ptr<float>(pixel.y, pixel.x);
      grey(cell) = is_no_data(raster, pixel) ? NAN : own[0] + own[colours / 2] + own[colours - 1];
    }
    progress.advance();
  }
  return grey;
}

/// From black at the darkest 2 % to white at the brightest. No-data is white.
cv::Mat stretched(const cv::Mat_<float>& grey) {
  std::vector<float> values;
  std::copy_if(grey.begin(), grey.end(), std::back_inserter(values), [](float value) { return std::isfinite(value); });
  const auto at = [&](std::size_t percent) {
    if (values.empty()) return 0.0;
    const auto place = values.begin() + values.size() * percent / 100;
    std::nth_element(values.begin(), place, values.end());
    return static_cast<double>(*place);
  };
  const double low = at(2);
  const double gain = 255 / std::max(at(98) - low, 1e-30);
  cv::Mat_<std::uint8_t> levels(grey.size());
  std::transform(grey.begin(), grey.end(), levels.begin(), [&](float value) {
    return std::isnan(value) ? 255 : cvRound(std::clamp((value - low) * gain, 0.0, 255.0));
  });
  cv::Mat bgr;
  cv::cvtColor(levels, bgr, cv::COLOR_GRAY2BGR);
  return bgr;
}

cv::Vec3b bgr_of(const MapKey& key) { return {key.rgb[2], key.rgb[1], key.rgb[0]}; }

constexpr std::uint8_t kUnlabelledGrey = 128;

cv::Vec3b tinted(const cv::Vec3b& pixel, const cv::Vec3b& colour) { return 0.4 * pixel + 0.6 * colour; }

}  // namespace

Overlay::Overlay(Scene& scene, const MapGrid& grid, std::vector<MapKey> legend, Observer& observer)
    : view_{grid.cells, overlay_size(grid.pixels)},
      legend_(std::move(legend)),
      pixels_(stretched(brightness(scene, {grid.pixels, view_.cells}, observer))) {}

void Overlay::paint(const cv::Rect& window, std::span<const MapCell> answers) {
  const cv::Rect area = view_.cells_in(window);
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; ++x) {
      const cv::Point cell = view_.pixel_of({x, y}) - window.tl();
      const MapCell& answer = answers[cell.y * window.width + cell.x];
      if (answer.kind == MapCell::NoData || (answer.kind == MapCell::Labelled && legend_[answer.best].value == 0))
        continue;
      pixels_(y, x) = tinted(pixels_(y, x), answer.kind == MapCell::Labelled ? bgr_of(legend_[answer.best])
                                                                             : cv::Vec3b::all(kUnlabelledGrey));
    }
  }
}

cv::Mat Overlay::legend_panel(const MapSummary& summary, int height) const {
  constexpr std::size_t kMostKeys = 100;
  const std::uint64_t all = std::uint64_t{1} * summary.cells.width * summary.cells.height - summary.no_data.cells;
  const int line = std::max(24, height / 32);
  std::vector<std::pair<cv::Vec3b, cv::Mat>> lines;
  const auto add = [&](const cv::Vec3b& colour, const std::string& name, std::uint64_t cells) {
    lines.emplace_back(colour, lettering(fmt::format("{:.40}  {} %", name, percent(share(cells, all))), line));
  };
  for (std::size_t c = 0; c < legend_.size() && lines.size() < kMostKeys; ++c) {
    const MapKey& key = legend_[c];
    if (legend_.size() <= kMostKeys || summary.classes[c].cells > 0)
      add(key.value == 0 ? cv::Vec3b::all(255) : tinted(cv::Vec3b::all(kUnlabelledGrey), bgr_of(key)), key.name,
          summary.classes[c].cells);
  }
  const std::uint64_t unlabelled = summary.uncertain.cells + summary.unfamiliar.cells;
  if (unlabelled > 0) add(cv::Vec3b::all(kUnlabelledGrey), "no label", unlabelled);

  int width = 0;
  for (const auto& entry : lines) width = std::max(width, entry.second.cols);
  cv::Mat panel(std::max(height, line * static_cast<int>(lines.size() + 1)), width + 5 * line / 2, CV_8UC3,
                cv::Scalar::all(255));
  for (int i = 0; i < static_cast<int>(lines.size()); ++i) {
    const cv::Rect swatch(line / 2, line / 2 + i * line, line, 3 * line / 4);
    cv::rectangle(panel, swatch, cv::Scalar(lines[i].first), cv::FILLED);
    cv::rectangle(panel, swatch, cv::Scalar::all(kUnlabelledGrey));
    cv::Mat letters = panel(cv::Rect({swatch.br().x + line / 3, swatch.y}, lines[i].second.size()));
    cv::cvtColor(255 - lines[i].second, letters, cv::COLOR_GRAY2BGR);
  }
  return panel;
}

std::string Overlay::png(const MapSummary& summary) const {
  const cv::Mat panel = legend_panel(summary, pixels_.rows);
  cv::Mat whole(panel.rows, pixels_.cols + panel.cols, CV_8UC3, cv::Scalar::all(255));
  pixels_.copyTo(whole(cv::Rect({}, pixels_.size())));
  panel.copyTo(whole.colRange(pixels_.cols, whole.cols));
  return with_map_signature(encode_png(whole));
}

}  // namespace svmtool
