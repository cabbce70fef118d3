#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "report/html/mustache.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/features.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {

/// The most tiles on one page. Each report divides them among its sections.
constexpr std::size_t kMostTiles = 1000;

/// Heat maps are larger, so that a small defect shows, and a page has fewer.
constexpr std::size_t kMostMapTiles = kMostTiles / 4;

/// A sample's thumbnail and name.
struct Tile {
  std::size_t sample = 0;
  std::string caption;
  std::string detail;
  const Finding* finding = nullptr;  ///< Drawn over the picture as a heat map.
};

struct Gallery {
  std::string title;
  std::vector<Tile> tiles;   ///< The most telling first.
  std::string anchor;        ///< Its HTML id, if anything links to it.
  std::size_t unlisted = 0;  ///< How many more belong to it than `tiles`.
};

/// Galleries of one kind, and how many tiles they may show.
struct GallerySection {
  std::vector<Gallery> galleries;
  std::size_t budget = 0;  ///< For all together. Every gallery shows one tile before any shows two.
  std::size_t most_each = 0;
};

/// What templates/gallery.html needs: for each section that has galleries, a member of its name with `galleries`, and
/// the number `left_out` if some got no tile; and `unshown`, a table of the images that could not be read. Each is
/// read once, however often it appears.
View gallery_views(const Features& data, const std::map<std::string, GallerySection>& sections);
/// The same for pictures that `model` has judged.
View gallery_views(std::span<const Sample> samples, const Model& model,
                   const std::map<std::string, GallerySection>& sections);

}  // namespace svmtool
