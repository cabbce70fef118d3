#include <fmt/format.h>

#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "base/memory.hpp"
#include "geo/no_data.hpp"
#include "image/pixel_size.hpp"
#include "mapping/map_file.hpp"
#include "mapping/mapper.hpp"
#include "mapping/objects.hpp"
#include "mapping/overlay.hpp"
#include "platform/files.hpp"
#include "svmtool/mapping.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

/// The program itself, and the windows that are being worked on.
constexpr std::size_t kWorkBytes = 80 * kMebibyte;

std::unique_ptr<Mapper> mapper_for(const Model& model, const MapOptions& options) {
  if (options.stride && *options.stride < 1) throw UsageError("`stride` must be at least 1");
  if (options.network && !model.space().has_network())
    throw UsageError("the model uses no network, so `network` does not apply");
  std::unique_ptr<Mapper> mapper = segmentation_mapper(model, options);
  if (!mapper) mapper = tile_mapper(model, options);
  if (!mapper) {
    throw UsageError(fmt::format("a map shows one class in each place, so {} cannot draw one", model.task().model_noun),
                     model.task().settings.contains("maps") ? "for marked pictures, predict with `maps`" : "");
  }
  if (options.abstention.max_novelty && !model.gives_novelty()) throw UsageError("the model gives no novelty");
  return mapper;
}

/// From the picture's place on Earth, or else from the size that it states for its pixels.
PixelAreas cell_areas(const std::optional<Georeference>& place, const std::string& image, const MapGrid& grid) {
  if (place) return {*place, grid.cells};
  const std::optional<double> pixel = naming_file(image, [&] { return stated_pixel_area(image); });
  return pixel ? PixelAreas(*pixel * cv::Size2d(grid.pixels).area() / cv::Size2d(grid.cells).area()) : PixelAreas();
}

/// Adds up the cells of each answer.
class Census {
 public:
  Census(MapSummary summary, std::span<const MapKey> legend, PixelAreas areas)
      : summary_(std::move(summary)), areas_(std::move(areas)) {
    summary_.measured = areas_.are_known();
    for (const MapKey& key : legend) summary_.classes.push_back({key.name, key.value});
    summary_.no_data.value = summary_.uncertain.value = summary_.unfamiliar.value = spare_value(legend);
  }

  void add(const cv::Rect& window, std::span<const MapCell> answers) {
    for (int y = 0; y < window.height; ++y) {
      const std::vector<double> areas = areas_.along({window.x, window.y + y}, window.width);
      for (int x = 0; x < window.width; ++x) {
        const MapCell& answer = answers[y * window.width + x];
        Cover& cover = *std::array{&summary_.no_data, &summary_.classes[answer.best], &summary_.uncertain,
                                   &summary_.unfamiliar}[answer.kind];
        ++cover.cells;
        cover.square_metres += areas[x];
      }
    }
  }

  [[nodiscard]] const MapSummary& summary() const { return summary_; }

 private:
  MapSummary summary_;
  PixelAreas areas_;
};

}  // namespace

MapSummary draw_map(const Model& model, const std::string& image, const std::string& output, const MapOptions& options,
                    Observer& observer) {
  const std::unique_ptr<Mapper> mapper = mapper_for(model, options);
  const std::string ending = extension_of(output);
  const bool is_png = ending == ".png";
  if (!is_png && (options.label_image || (ending != ".tif" && ending != ".tiff")))
    throw UsageError(printable(output) + (options.label_image ? ": a label image's name must end in .png"
                                                              : ": a map's name must end in .tif or .png"));
  check_output_path(output, std::array{image, model.source()}, OutputKind::Map);

  ExtractorOptions reading = options;
  std::size_t& held = reading.memory.held;
  held += kWorkBytes + kGdalBytes + (is_png && !options.label_image ? Overlay::kBytes : 0);
  require_memory("mapping", held + mapper->bytes, options.memory.bytes);
  DecodeOptions decode = mapper->decode;
  decode.memory = options.memory.bytes;
  decode.memory_held = held;
  auto scene = naming_file(image, [&] { return std::make_unique<Scene>(image, decode); });
  naming_file(image, [&] {
    mapper->require_suitable(*scene, observer);
    add_stated_no_data(image, *scene);
  });
  if (options.label_image) {
    held += label_image_bytes(scene->size());
    require_memory("a label image, unlike a .tif map,", held + mapper->bytes, options.memory.bytes, kWorkBytes);
  }

  const MapGrid grid = MapGrid::with_stride(scene->size(), options.stride.value_or(mapper->tile));
  std::optional<Georeference> place = naming_file(image, [&] { return find_georeference(image, decode); });
  if (place) place = place->regridded(grid.pixels, grid.cells);
  const PixelAreas areas = cell_areas(place, image, grid);
  Census census({image, output, grid.pixels, grid.cells, mapper->tile}, mapper->legend, areas);
  ObjectFinder objects(options.memory.bytes, held);
  const std::unique_ptr<MapFile> file =
      !is_png ? geotiff_file(output, grid, place, mapper->legend, mapper->is_segmentation && !place)
      : options.label_image
          ? label_image_file(output, grid, mapper->legend)
          : naming_file(image, [&] { return overlay_file(output, *scene, grid, mapper->legend, observer); });

  const TakeWindow take = [&](const cv::Rect& window, std::span<const MapCell> answers) {
    census.add(window, answers);
    file->write(window, answers);
    if (options.lists_objects) objects.add(window, answers);
  };
  if (mapper->sweep(std::move(scene), image, grid, reading, take, observer) > 0.5 && !options.abstention.max_novelty) {
    observer.warning(
        {fmt::format("most of {} is far from all training data (novelty over {}): check that it has their bands and "
                     "units; `max_novelty` gives such cells no label",
                     printable(image), kFarNovelty)});
  }
  MapSummary summary = census.summary();
  if (options.lists_objects)
    summary.objects = naming_file(image, [&] { return std::move(objects).finish(grid, areas); });
  file->commit(summary);
  return summary;
}

}  // namespace svmtool
