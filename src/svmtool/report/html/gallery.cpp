#include "svmtool/report/html/gallery.hpp"

#include <set>

#include "svmtool/base/parallel.hpp"
#include "svmtool/base/text.hpp"

namespace svmtool {
namespace {

/// Base64 JPEG files by sample; empty where there is none.
using Thumbnails = std::map<std::size_t, std::string>;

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

Thumbnails read_thumbnails(const Dataset& data, const std::map<std::string, GallerySection>& sections) {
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

View tile_view(const Tile& tile, const Dataset& data, const Thumbnails& thumbnails) {
  const std::string name = data.samples[tile.sample].name();
  return {{"jpeg", thumbnails.at(tile.sample)},
          {"path", name},
          {"file", split(name, '/').back()},
          {"caption", tile.caption},
          {"detail", tile.detail}};
}

View section_view(const GallerySection& section, const Dataset& data, const Thumbnails& thumbnails) {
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

View gallery_views(const Dataset& data, const std::map<std::string, GallerySection>& sections) {
  const Thumbnails thumbnails = read_thumbnails(data, sections);
  View views = View::object();
  for (const auto& [name, section] : sections) views[name] = section_view(section, data, thumbnails);
  return views;
}

}  // namespace svmtool
