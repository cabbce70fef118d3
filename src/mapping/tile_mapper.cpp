#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "features/feature_space.hpp"
#include "features/readings.hpp"
#include "image/bands.hpp"
#include "image/intensity.hpp"
#include "mapping/mapper.hpp"

// The map of a classifier, which sees the tile around each cell.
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

/// The model's feature space, with the options that say how this scene's bands become colours.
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
    settings.decode.named_bands = {};  // The numbers count this scene's own bands.
  }
  return image_space({space.name, space.descriptors()}, settings);
}

std::vector<MapCell> classify_pixels(Scene& scene, const MapGrid& grid, const cv::Rect& window,
                                     const CellClassifier& classifier) {
  const cv::Rect area = grid.pixels_of(window);
  const Raster raster = scene.read(area);
  const std::size_t bands = raster.layers.bands;
  Matrix<float> features(window.area(), bands);
  Indices measured;
  std::size_t row = 0;
  grid.for_each_cell(window, [&](cv::Point /*cell*/, cv::Point pixel) {
    const float* values = raster.bands.ptr<float>(pixel.y - area.y) + (pixel.x - area.x) * bands;
    if (!std::isnan(values[0])) measured.push_back(row);
    std::copy_n(values, bands, features.row(row++).begin());
  });
  std::vector<MapCell> answers(features.rows());
  classifier.classify(features, measured, answers);
  return answers;
}

/// For a model of single pixels, whose bands are their features. `scene` must keep its bands.
void sweep_pixels(Scene& scene, const std::string& image, const MapGrid& grid, const CellClassifier& classifier,
                  const TakeWindow& take, Observer& observer) {
  const std::vector<cv::Rect> windows = grid.windows(scene.chunk());
  Progress progress(observer, "mapping", windows.size());
  // While some windows are read and classified, those before them are handed on.
  constexpr std::size_t kAtOnce = 4;
  std::vector<std::vector<MapCell>> ready;
  for (std::size_t first = 0; first < windows.size() + kAtOnce; first += kAtOnce) {
    std::vector<std::vector<MapCell>> next(std::min(kAtOnce, windows.size() - std::min(first, windows.size())));
    parallel_for(next.size() + 1, [&](std::size_t i) {
      if (i > 0)
        next[i - 1] =
            naming_file(image, [&] { return classify_pixels(scene, grid, windows[first + i - 1], classifier); });
      for (std::size_t w = 0; i == 0 && w < ready.size(); ++w) take(windows[first - kAtOnce + w], ready[w]);
    });
    ready = std::move(next);
    progress.advance(ready.size());
  }
}

/// For any classifier. Each tile is a sample of its own; those are numbered through `windows`, and made on demand.
void sweep_tiles(const std::string& image, const MapGrid& grid, std::span<const cv::Rect> windows, int tile,
                 const VectorExtractor& extractor, const CellClassifier& classifier, const TakeWindow& take,
                 Observer& observer) {
  Indices starts{0};
  for (const cv::Rect& window : windows) starts.push_back(starts.back() + window.area());
  const auto sample_at = [&](std::size_t index) {
    const std::size_t w = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
    const auto place = static_cast<int>(index - starts[w]);
    const cv::Point pixel =
        grid.pixel_of(windows[w].tl() + cv::Point(place % windows[w].width, place / windows[w].width));
    return Sample{.path = image, .region = tile_around(pixel, tile, grid.pixels), .point = pixel};
  };

  IntensityRanges seen;
  std::vector<MapCell> waiting;
  std::size_t next = 0;
  const auto classify_batch = [&](VectorBatch& batch) {
    Indices measured;
    for (std::size_t i = 0; i < batch.readings.size(); ++i) {
      const std::optional<Error>& failure = batch.readings[i].failure;
      if (failure && failure->diagnosis().kind != Diagnosis::NoData) naming_file(image, [&] { throw Error(*failure); });
      if (!failure) measured.push_back(i);
      seen = widest(seen, batch.readings[i].seen);
    }
    waiting.resize(waiting.size() + batch.readings.size());
    classifier.classify(batch.vectors, measured, std::span(waiting).last(batch.readings.size()));
    for (; next < windows.size() && waiting.size() >= starts[next + 1] - starts[next]; ++next) {
      take(windows[next], std::span(waiting).first(windows[next].area()));
      waiting.erase(waiting.begin(), waiting.begin() + windows[next].area());
    }
  };
  extractor.extract({starts.back(), sample_at, "mapping"}, classify_batch, observer);
  warn_of_unsuited_range(seen, extractor.space().extractor->decode.ranges, observer);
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
    const Raster corner = scene.read({0, 0, 1, 1});
    svmtool::require_suitable({.size = {1, 1}, .layers = corner.layers}, *space_.extractor);
    if (space_.extractor->bands == 0 && !decode.rgb_bands && corner.layers.bands > corner.layers.coloured) {
      throw Error(
          fmt::format("it has {}, but the model learned from colour pictures", count_of(corner.layers.bands, "band")),
          "name its red, green and blue with `rgb_bands`");
    }
    if (corner.deep && !has_only_bands(space_) &&
        !(corner.deep->floating ? decode.ranges.floating : decode.ranges.integer)) {
      throw Error("it has more than 8 bits a sample, and the model learned from no such pictures",
                  "name the values that are black and white with `range`");
    }
    warn_of_unused(corner.layers, decode, observer);
  }

  double sweep(std::unique_ptr<Scene> scene, const std::string& image, const MapGrid& grid,
               const ExtractorOptions& reading, const TakeWindow& take, Observer& observer) const override {
    const CellClassifier classifier(head_, space_, options_.abstention);
    if (tile == 1 && has_only_bands(space_)) {
      sweep_pixels(*scene, image, grid, classifier, take, observer);
    } else {
      const std::vector<cv::Rect> windows = grid.windows(scene->chunk());
      scene.reset();  // The extractor opens the image for itself.
      sweep_tiles(image, grid, windows, tile, VectorExtractor(space_, reading), classifier, take, observer);
    }
    return classifier.far_share();
  }

 private:
  const ClassifierHead& head_;
  FeatureSpace space_;
  const MapOptions& options_;
};

}  // namespace

std::unique_ptr<Mapper> tile_mapper(const Model& model, const ClassifierHead& head, const MapOptions& options) {
  return std::make_unique<TileMapper>(head, space_for(model, options), options);
}

}  // namespace svmtool
