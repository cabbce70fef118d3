#include "report/html/gallery.hpp"

#include <optional>
#include <set>
#include <span>
#include <utility>

#include "base/parallel.hpp"
#include "base/tokens.hpp"
#include "data/sample.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "io/encoding.hpp"
#include "report/html/mustache.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/heat_maps.hpp"
#include "svmtool/image.hpp"

namespace svmtool {
namespace {

/// Base64 JPEG files by sample; empty where there is none.
using Thumbnails = std::map<std::size_t, std::string>;

/// Where the pictures of tiles come from.
struct Source {
  std::span<const Sample> samples;
  const FeatureSpace& space;
  const Model* model = nullptr;  ///< Needed for tiles that have findings.
};

/// With the levels that the model saw.
cv::Mat thumbnail_pixels(const Source& source, DecodeOptions options, const Tile& tile) {
  constexpr int kSide = 160;
  constexpr int kMapSide = 400;
  const Sample& sample = source.samples[tile.sample];
  if (tile.finding != nullptr) return draw_heat_map(*source.model, sample, *tile.finding, kMapSide);
  options.max_side = kSide;
  return SampleReader(options).read(sample).pixels;
}

/// A small JPEG file of a tile. Nothing if the data are not images, or if the image can no longer be read.
std::optional<std::string> thumbnail_jpeg(const Source& source, const Tile& tile) {
  if (!source.space.extractor) return std::nullopt;
  const std::size_t most_bytes = kMostThumbnailBytes * (tile.finding == nullptr ? 1 : kMostTiles / kMostMapTiles);
  try {
    const cv::Mat pixels = thumbnail_pixels(source, source.space.extractor->decode, tile);
    for (const int quality : {75, 55, 35, 15, 5}) {
      std::string jpeg = encode_jpeg(pixels, quality);
      if (jpeg.size() <= most_bytes) return jpeg;
    }
    return std::nullopt;
  } catch (const Error&) {
    // A feature file outlives its images, and a missing picture is no reason to lose the report.
    return std::nullopt;
  }
}

/// The tiles that each gallery shows, when the budget is dealt out one tile at a time, round after round.
std::vector<std::span<const Tile>> deal_tiles(const GallerySection& section) {
  std::vector<std::span<const Tile>> shown(section.galleries.size());
  std::size_t left = section.budget;
  for (std::size_t round = 0; round < section.most_each; ++round) {
    for (std::size_t g = 0; g < shown.size() && left > 0; ++g) {
      const std::span<const Tile> tiles = section.galleries[g].tiles;
      if (round >= tiles.size()) continue;
      shown[g] = tiles.first(round + 1);
      --left;
    }
  }
  return shown;
}

Thumbnails read_thumbnails(const Source& source, const std::map<std::string, GallerySection>& sections) {
  std::set<std::size_t> seen;
  std::vector<const Tile*> wanted;
  for (const auto& entry : sections) {
    for (const std::span<const Tile> tiles : deal_tiles(entry.second)) {
      for (const Tile& tile : tiles) {
        if (seen.insert(tile.sample).second) wanted.push_back(&tile);
      }
    }
  }
  std::vector<std::string> files(wanted.size());
  parallel_for(wanted.size(), [&](std::size_t i) { files[i] = thumbnail_jpeg(source, *wanted[i]).value_or(""); });
  Thumbnails thumbnails;
  for (std::size_t i = 0; i < wanted.size(); ++i) thumbnails[wanted[i]->sample] = base64(files[i]);
  return thumbnails;
}

View tile_view(const Tile& tile, const Source& source, const Thumbnails& thumbnails) {
  const std::string name = source.samples[tile.sample].name();
  return {{"jpeg", thumbnails.at(tile.sample)},
          {"path", name},
          {"file", split(name, '/').back()},
          {"caption", tile.caption},
          {"detail", tile.detail}};
}

View section_view(const GallerySection& section, const Source& source, const Thumbnails& thumbnails) {
  const std::vector<std::span<const Tile>> shown = deal_tiles(section);
  View galleries = View::array();
  std::size_t left_out = 0;
  for (std::size_t g = 0; g < shown.size(); ++g) {
    const Gallery& gallery = section.galleries[g];
    if (shown[g].empty()) {
      left_out += gallery.tiles.empty() ? 0 : 1;
      continue;
    }
    View tiles = View::array();
    for (const Tile& tile : shown[g]) tiles.push_back(tile_view(tile, source, thumbnails));
    galleries.push_back({{"heading", gallery.title},
                         {"anchor", gallery.anchor},
                         {"tiles", std::move(tiles)},
                         {"cut", shown[g].size() < gallery.tiles.size() + gallery.unlisted},
                         {"shown", shown[g].size()},
                         {"total", gallery.tiles.size() + gallery.unlisted}});
  }
  if (galleries.empty()) return nullptr;
  return {{"galleries", std::move(galleries)}, {"left_out", left_out > 0 ? View(left_out) : View()}};
}

View section_views(const Source& source, const std::map<std::string, GallerySection>& sections) {
  const Thumbnails thumbnails = read_thumbnails(source, sections);
  View views = View::object();
  for (const auto& [name, section] : sections) views[name] = section_view(section, source, thumbnails);
  return views;
}

}  // namespace

View gallery_views(const Features& data, const std::map<std::string, GallerySection>& sections) {
  return section_views({data.samples, data.space}, sections);
}

View gallery_views(std::span<const Sample> samples, const Model& model,
                   const std::map<std::string, GallerySection>& sections) {
  return section_views({samples, model.space(), &model}, sections);
}

}  // namespace svmtool
