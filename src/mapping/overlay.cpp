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
#include "mapping/map_file.hpp"

namespace svmtool {
namespace {

cv::Size overlay_size(cv::Size size) {
  const int longer = std::max(size.width, size.height);
  if (longer <= kMaxOverlaySide) return size;
  const auto scaled = [&](int side) { return std::max(1, cvRound(1.0 * side * kMaxOverlaySide / longer)); };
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
    grid.for_each_cell(window, [&](cv::Point cell, cv::Point middle) {
      const cv::Point pixel = middle - area.tl();
      const auto* own = values.ptr<float>(pixel.y, pixel.x);
      grey(cell) = is_no_data(raster, pixel) ? NAN : own[0] + own[colours / 2] + own[colours - 1];
    });
    progress.advance();
  }
  return grey;
}

/// Stretches the contrast, so that the darkest 2 % are black and the brightest 2 % white. No-data is white.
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

cv::Mat legend_panel(std::span<const MapKey> legend, const MapSummary& summary, int height) {
  constexpr std::size_t kMaxKeys = 100;
  const std::uint64_t all = std::uint64_t{1} * summary.cells.width * summary.cells.height - summary.no_data.cells;
  const int line = std::max(24, height / 32);
  std::vector<std::pair<cv::Vec3b, cv::Mat>> lines;
  const auto add = [&](const cv::Vec3b& colour, const std::string& name, std::uint64_t cells) {
    lines.emplace_back(colour, lettering(fmt::format("{:.40}  {} %", name, percent(share(cells, all))), line));
  };
  for (std::size_t c = 0; c < legend.size() && lines.size() < kMaxKeys; ++c) {
    const MapKey& key = legend[c];
    if (legend.size() <= kMaxKeys || summary.classes[c].cells > 0)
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

class OverlayFile : public MapFile {
 public:
  OverlayFile(std::string path, Scene& scene, const MapGrid& grid, std::vector<MapKey> legend, Observer& observer)
      : path_(std::move(path)),
        view_{grid.cells, overlay_size(grid.pixels)},
        legend_(std::move(legend)),
        pixels_(stretched(brightness(scene, {grid.pixels, view_.cells}, observer))) {}

  void write(const cv::Rect& window, std::span<const MapCell> answers) override {
    view_.for_each_cell(view_.cells_in(window), [&](cv::Point pixel, cv::Point cell) {
      const MapCell& answer = answers[(cell.y - window.y) * window.width + cell.x - window.x];
      const bool is_labelled = answer.kind == MapCell::Labelled;
      if (answer.kind == MapCell::NoData || (is_labelled && legend_[answer.best].value == 0)) return;
      const cv::Vec3b colour = is_labelled ? bgr_of(legend_[answer.best]) : cv::Vec3b::all(kUnlabelledGrey);
      pixels_(pixel) = tinted(pixels_(pixel), colour);
    });
  }

  void commit(const MapSummary& summary) override {
    const cv::Mat panel = legend_panel(legend_, summary, pixels_.rows);
    cv::Mat whole(panel.rows, pixels_.cols + panel.cols, CV_8UC3, cv::Scalar::all(255));
    pixels_.copyTo(whole(cv::Rect({}, pixels_.size())));
    panel.copyTo(whole.colRange(pixels_.cols, whole.cols));
    write_file(path_, with_map_signature(encode_png(whole)), OutputKind::Map);
  }

 private:
  std::string path_;
  MapGrid view_;  ///< The overlay's pixels, as cells over the map's cells.
  std::vector<MapKey> legend_;
  cv::Mat_<cv::Vec3b> pixels_;
};

}  // namespace

std::unique_ptr<MapFile> overlay_file(const std::string& path, Scene& scene, const MapGrid& grid,
                                      const std::vector<MapKey>& legend, Observer& observer) {
  return std::make_unique<OverlayFile>(path, scene, grid, legend, observer);
}

}  // namespace svmtool
