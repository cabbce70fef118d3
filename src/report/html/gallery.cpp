#include "report/html/gallery.hpp"

#include <span>
#include <utility>

#include "base/tokens.hpp"
#include "report/html/mustache.hpp"
#include "report/html/page_parts.hpp"
#include "report/html/thumbnails.hpp"
#include "svmtool/features.hpp"

namespace svmtool {
namespace {

using Thumbnails = std::map<std::size_t, Thumbnail>;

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

std::map<std::size_t, const Finding*> shown_samples(const std::map<std::string, GallerySection>& sections) {
  std::map<std::size_t, const Finding*> shown;
  for (const auto& entry : sections) {
    for (const std::span<const Tile> tiles : deal_tiles(entry.second)) {
      for (const Tile& tile : tiles) shown.emplace(tile.sample, tile.finding);
    }
  }
  return shown;
}

View tile_view(const Tile& tile, const PictureSource& source, const Thumbnails& thumbnails) {
  const std::string name = source.samples[tile.sample].name();
  return {{"jpeg", thumbnails.at(tile.sample).jpeg},
          {"path", name},
          {"file", split(name, '/').back()},
          {"caption", tile.caption},
          {"detail", tile.detail}};
}

View section_view(const GallerySection& section, const PictureSource& source, const Thumbnails& thumbnails) {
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

View section_views(const PictureSource& source, const std::map<std::string, GallerySection>& sections) {
  const Thumbnails thumbnails = read_thumbnails(source, shown_samples(sections));
  View views = View::object();
  for (const auto& [name, section] : sections) views[name] = section_view(section, source, thumbnails);
  std::vector<Skipped> unshown;
  for (const auto& [sample, thumbnail] : thumbnails) {
    if (!thumbnail.failure.empty()) unshown.push_back({source.samples[sample].name(), thumbnail.failure});
  }
  views["unshown"] = skipped_view(unshown);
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
