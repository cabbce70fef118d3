#include "mapping/map_file.hpp"

#include <algorithm>

#include "data/regions/class_names.hpp"
#include "image/class_colours.hpp"
#include "image/encode.hpp"
#include "io/signatures.hpp"

namespace svmtool {
namespace {

std::uint16_t value_of(const MapCell& answer, std::span<const MapKey> legend, std::uint16_t spare) {
  return answer.kind == MapCell::Labelled ? legend[answer.best].value : spare;
}

class GeoTiffFile : public MapFile {
 public:
  GeoTiffFile(const std::string& path, cv::Size cells, std::optional<Georeference> place,
              const std::vector<MapKey>& legend, bool is_plain)
      : legend_(legend), spare_(spare_value(legend)), writer_(path, cells, std::move(place), legend, is_plain) {}

  void write(const cv::Rect& window, std::span<const MapCell> answers) override {
    Cells cells(window.size());
    std::ranges::transform(answers, cells[0], [&](const MapCell& answer) {
      return cv::Vec2w(value_of(answer, legend_, spare_), answer.confidence == 0 ? spare_ : answer.confidence);
    });
    writer_.write(window, cells);
  }
  void commit(const MapSummary& /*summary*/) override { writer_.commit(); }

 private:
  std::vector<MapKey> legend_;
  std::uint16_t spare_;
  GeoTiffWriter writer_;
};

class LabelImageFile : public MapFile {
 public:
  LabelImageFile(std::string path, const MapGrid& grid, const std::vector<MapKey>& legend)
      : path_(std::move(path)),
        view_{grid.cells, grid.pixels},
        legend_(legend),
        spare_(spare_value(legend)),
        values_(grid.pixels) {}

  void write(const cv::Rect& window, std::span<const MapCell> answers) override {
    view_.for_each_cell(view_.cells_in(window), [&](cv::Point pixel, cv::Point cell) {
      values_(pixel) = value_of(answers[(cell.y - window.y) * window.width + cell.x - window.x], legend_, spare_);
    });
  }

  void commit(const MapSummary& /*summary*/) override {
    cv::Mat values = values_;
    std::vector<cv::Vec4b> palette;
    if (!needs_16_bits(legend_)) values_.convertTo(values, CV_8U);
    if (values.depth() == CV_8U && named_colour(std::ranges::max(legend_, {}, &MapKey::value).name)) {
      palette.assign(256, {0, 0, 0, 255});
      for (const MapKey& key : legend_) {
        if (key.value > 0) palette[key.value] = {key.rgb[0], key.rgb[1], key.rgb[2], 255};
      }
    }
    write_file(path_, with_map_signature(encode_png(values, palette)), OutputKind::Map);
  }

 private:
  std::string path_;
  MapGrid view_;  ///< The file's pixels, as cells over the map's cells.
  std::vector<MapKey> legend_;
  std::uint16_t spare_;
  cv::Mat_<std::uint16_t> values_;
};

}  // namespace

std::vector<MapKey> make_legend(std::span<const std::string> classes, std::span<const std::uint16_t> values) {
  const bool are_values = std::ranges::count(classes, 0, value_named) == 0;
  std::vector<MapKey> legend;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const std::uint16_t usual = are_values ? value_named(classes[c]) : static_cast<std::uint16_t>(c + 1);
    legend.push_back({classes[c], values.empty() ? usual : values[c], class_colour(classes[c], c)});
  }
  return legend;
}

std::unique_ptr<MapFile> geotiff_file(const std::string& path, const MapGrid& grid, std::optional<Georeference> place,
                                      const std::vector<MapKey>& legend, bool is_plain) {
  // A GIS lays an image without a place below its x axis, and a coarser map must lie over that.
  if (!place && grid.cells != grid.pixels) place = Georeference{{0, 1, 0, 0, 0, -1}}.regridded(grid.pixels, grid.cells);
  return std::make_unique<GeoTiffFile>(path, grid.cells, std::move(place), legend, is_plain);
}

std::unique_ptr<MapFile> label_image_file(const std::string& path, const MapGrid& grid,
                                          const std::vector<MapKey>& legend) {
  return std::make_unique<LabelImageFile>(path, grid, legend);
}

}  // namespace svmtool
