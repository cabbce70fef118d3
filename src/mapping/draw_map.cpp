#include <fmt/format.h>

#include <array>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "base/memory.hpp"
#include "data/regions/marking.hpp"
#include "geo/areas.hpp"
#include "geo/no_data.hpp"
#include "image/pixel_size.hpp"
#include "mapping/map_file.hpp"
#include "mapping/mapper.hpp"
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
  std::unique_ptr<Mapper> mapper;
  if (const auto* head = head_if<SegmentationHead>(model)) mapper = segmentation_mapper(*head, options);
  if (const auto* head = head_if<ClassifierHead>(model)) mapper = tile_mapper(model, *head, options);
  if (!mapper) {
    throw UsageError(fmt::format("a map shows one class in each place, so {} cannot draw one", model.task().model_noun),
                     model.task().settings.contains("maps") ? "for marked pictures, predict with `maps`" : "");
  }
  if (options.abstention.max_novelty && !model.gives_novelty()) throw UsageError("the model gives no novelty");
  return mapper;
}

/// The cells' areas follow from the image's place on Earth, or else from the size that it states for its pixels.
PixelAreas cell_areas(const std::optional<Georeference>& place, const std::string& image, const MapGrid& grid) {
  if (place) return {*place, grid.cells};
  const std::optional<double> pixel = naming_file(image, [&] { return stated_pixel_area(image); });
  return pixel ? PixelAreas(*pixel * cv::Size2d(grid.pixels).area() / cv::Size2d(grid.cells).area()) : PixelAreas();
}

/// Adds each cell of `window` to the Cover of its answer.
void add_covers(const cv::Rect& window, std::span<const MapCell> answers, const PixelAreas& areas,
                MapSummary& summary) {
  for (int y = 0; y < window.height; ++y) {
    const std::vector<double> row_areas = areas.along({window.x, window.y + y}, window.width);
    for (int x = 0; x < window.width; ++x) {
      const MapCell& answer = answers[y * window.width + x];
      Cover& cover = *std::array{&summary.no_data, &summary.classes[answer.best], &summary.uncertain,
                                 &summary.unfamiliar}[answer.kind];
      ++cover.cells;
      cover.square_metres += row_areas[x];
    }
  }
}

/// Run-length encodes the labelled cells of `window`. The `region` of each run is its class.
void add_runs(const cv::Rect& window, std::span<const MapCell> answers, RunList& runs) {
  for (int y = 0; y < window.height; ++y) {
    const std::span row = answers.subspan(static_cast<std::size_t>(y) * window.width, window.width);
    for (int x = 0, end = 1; x < window.width; x = end++) {
      while (end < window.width && row[end].kind == row[x].kind && row[end].best == row[x].best) ++end;
      if (row[x].kind == MapCell::Labelled) runs.add({window.y + y, window.x + x, window.x + end, row[x].best});
    }
  }
}

/// The connected components of the runs of each class.
std::vector<MapObject> find_objects(std::vector<Run> runs, const MapGrid& grid, const PixelAreas& areas) {
  DisjointSets joined(runs.size());
  for_each_touching(runs, [&](std::size_t i, std::size_t j) {
    if (runs[i].region == runs[j].region) joined.join(i, j);
  });

  // Until the end, an object's measures are in cells, and its centre is a sum.
  std::vector<MapObject> objects;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Run& run = runs[i];
    if (joined.root(i) == i) objects.push_back({run.region});
    run.region = joined.root(i) == i ? static_cast<std::uint32_t>(objects.size() - 1) : runs[joined.root(i)].region;
    MapObject& object = objects[run.region];
    const int length = run.end - run.first;
    object.centre += cv::Point2d(run.first + length / 2.0, run.y + 0.5) * length;
    object.box |= cv::Rect(run.first, run.y, length, 1);
    object.pixels += length;
    const std::vector<double> each = areas.along({run.first, run.y}, length);
    object.square_metres += std::reduce(each.begin(), each.end());
  }
  const cv::Size2d cell(1.0 * grid.pixels.width / grid.cells.width, 1.0 * grid.pixels.height / grid.cells.height);
  const auto in_pixels = [&](cv::Point2d place) { return cv::Point2d(place.x * cell.width, place.y * cell.height); };
  for (MapObject& object : objects) {
    object.centre = in_pixels(object.centre / object.pixels) - cv::Point2d(0.5, 0.5);
    object.box = {cv::Point(in_pixels(object.box.tl())), cv::Point(in_pixels(object.box.br()))};
    object.pixels *= cell.area();
  }
  return objects;
}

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
  held += kWorkBytes + kGdalBytes + (is_png && !options.label_image ? kOverlayBytes : 0);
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
  MapSummary summary{image, output, grid.pixels, grid.cells, mapper->tile, areas.are_known()};
  for (const MapKey& key : mapper->legend) summary.classes.push_back({key.name, key.value});
  summary.no_data.value = summary.uncertain.value = summary.unfamiliar.value = spare_value(mapper->legend);
  RunList runs(options.memory.bytes, held);
  const std::unique_ptr<MapFile> file =
      !is_png ? geotiff_file(output, grid, place, mapper->legend, mapper->is_segmentation && !place)
      : options.label_image
          ? label_image_file(output, grid, mapper->legend)
          : naming_file(image, [&] { return overlay_file(output, *scene, grid, mapper->legend, observer); });

  const TakeWindow take = [&](const cv::Rect& window, std::span<const MapCell> answers) {
    add_covers(window, answers, areas, summary);
    file->write(window, answers);
    if (options.lists_objects) add_runs(window, answers, runs);
  };
  if (mapper->sweep(std::move(scene), image, grid, reading, take, observer) > 0.5 && !options.abstention.max_novelty) {
    observer.warning(
        {fmt::format("most of {} is far from all training data (novelty over {}): check that it has their bands and "
                     "units; `max_novelty` gives such cells no label",
                     printable(image), kFarNovelty)});
  }
  if (options.lists_objects)
    summary.objects = find_objects(naming_file(image, [&] { return std::move(runs).take(); }), grid, areas);
  file->commit(summary);
  return summary;
}

}  // namespace svmtool
