#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "features/feature_space.hpp"
#include "features/pictures.hpp"
#include "image/bands.hpp"
#include "mapping/legend.hpp"
#include "mapping/mapper.hpp"

namespace svmtool {
namespace {

int tile_for(const ExtractorSettings& settings, const MapOptions& options) {
  if (!options.tile && settings.tile == 0) {
    throw UsageError("the model does not record one size for its training pictures",
                     "say with `tile` how many pixels a side it should see at a time");
  }
  const int tile = options.tile.value_or(settings.tile);
  if (tile < 1 || tile > kMaxTile) throw UsageError(fmt::format("`tile` must be from 1 to {}", kMaxTile));
  if (settings.tile > 0 && (tile == 1) != (settings.tile == 1))
    throw UsageError(fmt::format("the model was trained with `tile` {}", settings.tile), "leave out `tile`");
  return tile;
}

/// The model's space, with this scene's way to colour.
FeatureSpace space_for(const Model& model, const MapOptions& options) {
  const FeatureSpace& space = model.space();
  if (!space.extractor) throw Error("the model was trained on a table of features, so it cannot map a picture");
  if (options.range && has_only_bands(space))
    throw UsageError("the model takes the bands in the units of its training pictures, so `range` does not apply");
  FeatureOptions asked;
  asked.max_pixels = options.max_pixels;
  asked.range = options.range;
  asked.rgb_bands = options.rgb_bands;
  asked.pages = options.pages;
  ExtractorSettings settings = with_options(*space.extractor, asked);
  if (options.rgb_bands && !has_bands(space)) {
    settings.bands = 0;
    settings.decode.band_names.clear();  // The numbers count this scene's own bands.
  }
  return image_space({space.name, space.descriptors()}, settings);
}

void require_suitable_scene(Scene& scene, const FeatureSpace& space, Observer& observer) {
  const ExtractorSettings& settings = *space.extractor;
  const Raster corner = scene.read({0, 0, 1, 1});
  require_suitable({.size = {1, 1}, .layers = corner.layers}, settings);
  const DecodeOptions& decode = settings.decode;
  if (settings.bands == 0 && !decode.rgb_bands && corner.layers.bands > corner.layers.coloured) {
    throw Error(
        fmt::format("it has {}, but the model learned from colour pictures", count_of(corner.layers.bands, "band")),
        "name its red, green and blue with `rgb_bands`");
  }
  if (corner.deep && !has_only_bands(space) &&
      !(corner.deep->floating ? decode.ranges.floating : decode.ranges.integer)) {
    throw Error("it has more than 8 bits a sample, and the model learned from no such pictures",
                "name the values that are black and white with `range`");
  }
  warn_of_unused(corner.layers, decode, observer);
}

class TileMapper : public Mapper {
 public:
  TileMapper(const ClassifierHead& head, FeatureSpace space, const MapOptions& options)
      : head_(head), space_(std::move(space)), options_(options) {
    tile = tile_for(*space_.extractor, options);
    decode = space_.extractor->decode;
    legend = make_legend(head.classes);
    bytes = extraction_bytes(space_);
  }

  void require_suitable(Scene& scene, Observer& observer) const override {
    require_suitable_scene(scene, space_, observer);
  }

  double sweep(std::unique_ptr<Scene> scene, const std::string& image, const MapGrid& grid,
               const ExtractorOptions& reading, const TakeWindow& take, Observer& observer) const override {
    const CellClassifier classifier(head_, space_, options_.abstention);
    if (tile == 1 && has_only_bands(space_)) {
      sweep_pixels(*scene, image, grid, classifier, take, observer);
    } else {
      const TileSweep tiles{image, grid, scene->chunk(), tile};
      scene.reset();  // The extractor opens it for itself.
      sweep_tiles(tiles, VectorExtractor(space_, reading), classifier, take, observer);
    }
    return classifier.far_share();
  }

 private:
  const ClassifierHead& head_;
  FeatureSpace space_;
  const MapOptions& options_;
};

}  // namespace

std::unique_ptr<Mapper> tile_mapper(const Model& model, const MapOptions& options) {
  const auto* head = head_if<ClassifierHead>(model);
  return head == nullptr ? nullptr : std::make_unique<TileMapper>(*head, space_for(model, options), options);
}

}  // namespace svmtool
