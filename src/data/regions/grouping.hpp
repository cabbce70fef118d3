#pragma once

#include <string>
#include <vector>

#include "data/regions/sampling.hpp"

namespace svmtool {

struct RegionGroups {
  std::size_t regions = 0;
  std::size_t groups = 0;
  bool by_image = false;
  std::size_t dropped = 0;         ///< Tiles that were left out, so that the regions could stay apart.
  std::vector<std::string> cut{};  ///< The classes that were a single group, and are now blocks of ground.
};

/// Gives each spot a group, which no fold may divide. A region lies within one group, and so does a whole image if
/// there are enough images. Regions whose tiles overlap are joined. Where that would chain most regions into one, as in
/// an image that is labelled all over, the later of two such tiles is dropped. Tiles are at most `side` pixels wide.
RegionGroups group_spots(std::vector<Spot>& spots, int side);

/// A class that is one group, which it shares with no other, could never be both learned and tested. This cuts it into
/// blocks of ground, each a group, and adds what it did to the `grouping` that `group_spots` gave.
void cut_lone_classes(std::vector<Spot>& spots, int side, RegionGroups& grouping);

}  // namespace svmtool
