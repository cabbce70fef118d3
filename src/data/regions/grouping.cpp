#include "data/regions/grouping.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "base/indices.hpp"
#include "data/regions/blocks.hpp"

namespace svmtool {
namespace {

/// With fewer images, a fold of whole ones would have too little to learn from.
constexpr std::size_t kManyImages = 5;
/// Two blocks for each of three folds. More would put more of the tested pixels next to learned ones.
constexpr std::size_t kMaxBlocks = 6;

/// A spatial index of tiles, whose cells are as large as a tile.
class TileGrid {
 public:
  TileGrid(std::span<const Spot> spots, int side) : spots_(spots), side_(side) {}

  void add(std::size_t i) { cells_[cell_of(spots_[i], {})].push_back(i); }

  /// The tiles added so far that belong to another region, and share a pixel with tile `i`.
  [[nodiscard]] Indices overlapping(std::size_t i) const {
    Indices found;
    const Spot& spot = spots_[i];
    for (int near = 0; near < 9; ++near) {
      const auto cell = cells_.find(cell_of(spot, {near % 3 - 1, near / 3 - 1}));
      if (cell == cells_.end()) continue;
      std::ranges::copy_if(cell->second, std::back_inserter(found), [&](std::size_t j) {
        return spots_[j].region != spot.region && !(spots_[j].tile & spot.tile).empty();
      });
    }
    return found;
  }

 private:
  using Cell = std::tuple<std::size_t, int, int>;
  [[nodiscard]] Cell cell_of(const Spot& spot, cv::Point shift) const {
    return {spot.image, spot.tile.x / side_ + shift.x, spot.tile.y / side_ + shift.y};
  }

  std::span<const Spot> spots_;
  int side_;
  std::map<Cell, Indices> cells_;
};

template <class Key>
void join_by(Key Spot::*key, std::span<const Spot> spots, DisjointSets& sets) {
  std::map<Key, std::size_t> firsts;
  for (std::size_t i = 0; i < spots.size(); ++i) sets.join(i, firsts.emplace(spots[i].*key, i).first->second);
}

DisjointSets by_region(std::span<const Spot> spots) {
  DisjointSets sets(spots.size());
  join_by(&Spot::region, spots, sets);
  return sets;
}

/// Numbers the spots' groups from 0, and returns how many there are.
std::size_t assign(std::span<Spot> spots, DisjointSets sets) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < spots.size(); ++i)
    spots[i].group = sets.root(i) == i ? count++ : spots[sets.root(i)].group;
  return count;
}

/// In how many groups each class is.
std::map<const std::string*, std::size_t> spread(std::span<const Spot> spots, DisjointSets sets) {
  std::set<std::pair<const std::string*, std::size_t>> met;
  std::map<const std::string*, std::size_t> counts;
  for (std::size_t i = 0; i < spots.size(); ++i)
    counts[spots[i].label] += met.emplace(spots[i].label, sets.root(i)).second ? 1 : 0;
  return counts;
}

/// Whether `joined` leaves a class under half of the groups that it had, or fewer than folds usually need.
bool collapses(std::span<const Spot> spots, const DisjointSets& joined) {
  const auto after = spread(spots, joined);
  return std::ranges::any_of(spread(spots, by_region(spots)), [&](const auto& before) {
    return after.at(before.first) < std::max(std::min<std::size_t>(before.second, 3), before.second / 2);
  });
}

void drop_overlapping(std::vector<Spot>& spots, int side) {
  TileGrid grid(spots, side);
  Indices kept;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (!grid.overlapping(i).empty()) continue;
    grid.add(i);
    kept.push_back(i);
  }
  spots = select(spots, kept);
}

/// Cuts the spots of one class into blocks, which become the groups from `first_group` on, and drops tiles that overlap
/// another block's. Empty if the class is too small: three blocks of a few spots must remain, and half of its spots.
std::vector<Spot> in_blocks(const std::vector<Spot>& whole, int side, std::size_t first_group) {
  constexpr std::size_t kFewestInBlock = 4;
  std::vector<cv::Point> pixels(whole.size());
  std::ranges::transform(whole, pixels.begin(), &Spot::pixel);
  for (const std::size_t count : {kMaxBlocks, kMaxBlocks / 2}) {
    std::vector<Spot> spots = whole;
    const Indices blocks = cut_into_blocks(pixels, count);
    for (std::size_t i = 0; i < spots.size(); ++i) {
      spots[i].group = first_group + blocks[i];
      spots[i].region = {spots[i].group, 0};
    }
    if (side > 1) drop_overlapping(spots, side);
    Indices sizes(count);
    for (const Spot& spot : spots) ++sizes[spot.group - first_group];
    if (std::ranges::min(sizes) >= kFewestInBlock && 2 * spots.size() >= whole.size()) return spots;
  }
  return {};
}

}  // namespace

RegionGroups group_spots(std::vector<Spot>& spots, int side) {
  DisjointSets sets = by_region(spots);
  RegionGroups grouping{.regions = assign(spots, sets)};

  DisjointSets images = sets;
  join_by(&Spot::image, spots, images);
  grouping.groups = assign(spots, images);
  grouping.by_image = grouping.groups >= kManyImages;
  if (grouping.by_image) return grouping;

  TileGrid grid(spots, side);
  for (std::size_t i = 0; i < spots.size() && side > 1; ++i) {
    for (const std::size_t j : grid.overlapping(i)) sets.join(i, j);
    grid.add(i);
  }
  if (collapses(spots, sets)) {
    std::vector<Spot> apart = spots;
    drop_overlapping(apart, side);
    // If dropping would lose a whole class, all tiles stay, although the error is then less sure.
    if (spread(apart, by_region(apart)).size() == spread(spots, sets).size()) {
      grouping.dropped = spots.size() - apart.size();
      spots = std::move(apart);
      sets = by_region(spots);
    }
  }
  grouping.groups = assign(spots, sets);
  return grouping;
}

void cut_lone_classes(std::vector<Spot>& spots, int side, RegionGroups& grouping) {
  std::map<std::string, std::vector<Spot>> classes;
  Indices group_sizes(grouping.groups);
  for (const Spot& spot : spots) {
    classes[*spot.label].push_back(spot);
    ++group_sizes[spot.group];
  }
  spots.clear();
  for (auto& [label, own] : classes) {
    const std::size_t group = own[0].group;
    const bool is_lone =
        group_sizes[group] == own.size() && std::ranges::count(own, group, &Spot::group) == std::ssize(own);
    const std::vector<Spot> blocks =
        is_lone ? in_blocks(own, side, grouping.groups + kMaxBlocks * grouping.cut.size()) : std::vector<Spot>();
    if (!blocks.empty()) {
      grouping.cut.push_back(label);
      grouping.dropped += own.size() - blocks.size();
      own = blocks;
    }
    spots.insert(spots.end(), own.begin(), own.end());
  }
}

}  // namespace svmtool
