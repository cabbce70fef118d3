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
#include "svmtool/image.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {
namespace {

/// Base64 JPEG files by sample; empty where there is none.
using Thumbnails = std::map<std::size_t, std::string>;

/// A small JPEG file of a sample, with the levels that the classifier saw. Nothing if the data are not images, or if
/// the image can no longer be read.
std::optional<std::string> thumbnail_jpeg(const Features& data, std::size_t sample) {
  constexpr int kSide = 160;
  if (!data.space.extractor) return std::nullopt;
  DecodeOptions options = data.space.extractor->decode;
  options.max_side = kSide;
  try {
    const Image image = SampleReader(options).read(data.samples[sample]);
    for (const int quality : {75, 55, 35, 15, 5}) {
      std::string jpeg = encode_jpeg(image.pixels, quality);
      if (jpeg.size() <= kMostThumbnailBytes) return jpeg;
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

Thumbnails read_thumbnails(const Features& data, const std::map<std::string, GallerySection>& sections) {
  std::set<std::size_t> wanted;
  for (const auto& entry : sections) {
    for (const std::span<const Tile> tiles : deal_tiles(entry.second)) {
      for (const Tile& tile : tiles) wanted.insert(tile.sample);
    }
  }
  const Indices samples(wanted.begin(), wanted.end());
  std::vector<std::string> files(samples.size());
  parallel_for(samples.size(), [&](std::size_t i) { files[i] = thumbnail_jpeg(data, samples[i]).value_or(""); });
  Thumbnails thumbnails;
  for (std::size_t i = 0; i < samples.size(); ++i) thumbnails[samples[i]] = base64(files[i]);
  return thumbnails;
}

View tile_view(const Tile& tile, const Features& data, const Thumbnails& thumbnails) {
  const std::string name = data.samples[tile.sample].name();
  return {{"jpeg", thumbnails.at(tile.sample)},
          {"path", name},
          {"file", split(name, '/').back()},
          {"caption", tile.caption},
          {"detail", tile.detail}};
}

View section_view(const GallerySection& section, const Features& data, const Thumbnails& thumbnails) {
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
    for (const Tile& tile : shown[g]) tiles.push_back(tile_view(tile, data, thumbnails));
    galleries.push_back({{"heading", gallery.title},
                         {"anchor", gallery.anchor},
                         {"tiles", std::move(tiles)},
                         {"cut", shown[g].size() < gallery.tiles.size()},
                         {"shown", shown[g].size()},
                         {"total", gallery.tiles.size()}});
  }
  if (galleries.empty()) return nullptr;
  return {{"galleries", std::move(galleries)}, {"left_out", left_out > 0 ? View(left_out) : View()}};
}

}  // namespace

View gallery_views(const Features& data, const std::map<std::string, GallerySection>& sections) {
  const Thumbnails thumbnails = read_thumbnails(data, sections);
  View views = View::object();
  for (const auto& [name, section] : sections) views[name] = section_view(section, data, thumbnails);
  return views;
}

}  // namespace svmtool
