#include "pixels/folds.hpp"

#include <map>
#include <set>
#include <tuple>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "data/regions/blocks.hpp"

namespace svmtool {
namespace {

/// The ground that an image shows, and a region or a block on it.
using UnitKey = std::tuple<std::size_t, std::uint32_t, int>;

/// Blocks of at least one pixel over `extent`.
struct BlockGrid {
  cv::Rect extent;
  cv::Size blocks;

  [[nodiscard]] cv::Size side() const {
    return {(extent.width - 1) / blocks.width + 1, (extent.height - 1) / blocks.height + 1};
  }
  [[nodiscard]] int block_of(int x, int y) const {
    return (y - extent.y) / side().height * blocks.width + (x - extent.x) / side().width;
  }
  /// Where the block that has column `x` ends.
  [[nodiscard]] int end_of(int x) const { return x - (x - extent.x) % side().width + side().width; }
};

/// Whether one region lies on several unrelated images, as on the dates of a scene. One file of shapes may also mark
/// other ground in each image.
bool share_regions(const MarkedImages& data) {
  if (!data.is_shared || data.are_dots) return false;
  std::map<std::uint32_t, std::size_t> owners;
  for (const MarkedImage& image : data.images) {
    for (const MarkedRun& run : image.runs) {
      if (owners.try_emplace(run.region, image.family).first->second != image.family) return true;
    }
  }
  return false;
}

/// Whether whole images can be held out, which takes enough of them that each fold can still learn every class.
bool suit_whole_images(const MarkedImages& data, bool has_groups) {
  constexpr std::size_t kMany = 5;
  std::set<std::size_t> families;
  std::map<ClassId, std::set<std::size_t>> by_class;
  for (const MarkedImage& image : data.images) {
    if (!image.runs.empty()) families.insert(image.family);
    for (const MarkedRun& run : image.runs) by_class[run.label].insert(image.family);
  }
  if (families.size() < 2) return false;
  const auto is_spread = [](const auto& entry) { return entry.second.size() >= 2; };
  return has_groups || (!share_regions(data) && (families.size() >= kMany || std::ranges::all_of(by_class, is_spread)));
}

bool is_marked_all_over(const MarkedImage& image) {
  std::size_t marked = 0;
  for (const MarkedRun& run : image.runs) marked += run.length();
  return static_cast<double>(marked) > 0.3 * image.size.width * image.size.height;
}

std::size_t ground_of(const MarkedImages& data, const MarkedImage& image) { return data.is_shared ? 0 : image.family; }

/// Six blocks over each class that is a single region.
std::map<ClassId, BlockGrid> grids_of_lone_classes(const MarkedImages& data) {
  std::map<ClassId, std::set<UnitKey>> regions;
  std::map<ClassId, BlockGrid> grids;
  for (const MarkedImage& image : data.images) {
    const bool is_cut_anyway = data.are_dots || is_marked_all_over(image);
    for (const MarkedRun& run : image.runs) {
      regions[run.label].emplace(ground_of(data, image), run.region, 0);
      if (!is_cut_anyway) grids[run.label].extent |= cv::Rect(run.first, run.y, run.end - run.first, 1);
    }
  }
  std::erase_if(grids, [&](const auto& entry) { return regions.at(entry.first).size() > 1; });
  for (auto& [label, grid] : grids)
    grid.blocks = grid.extent.width >= grid.extent.height ? cv::Size(3, 2) : cv::Size(2, 3);
  return grids;
}

/// Appends a piece of `run` for each block of `grid` that it crosses. Without a grid, all of it is in block 0.
void cut_into_blocks(const MarkedRun& run, const BlockGrid* grid, const std::function<std::uint32_t(int)>& unit_of,
                     std::vector<MarkedRun>& pieces) {
  for (MarkedRun piece = run; piece.first < run.end; piece.first = piece.end) {
    piece.end = grid == nullptr ? run.end : std::min(run.end, grid->end_of(piece.first));
    piece.unit = unit_of(grid == nullptr ? 0 : grid->block_of(piece.first, run.y));
    pieces.push_back(piece);
  }
}

}  // namespace

bool Units::are_whole_images() const { return noun == std::string_view("image") || noun == std::string_view("group"); }

Units assign_units(MarkedImages& data, bool for_folds) {
  const bool has_groups =
      std::ranges::any_of(data.images, [](const MarkedImage& image) { return !image.sample.group.empty(); });
  const bool by_image = suit_whole_images(data, has_groups);
  const auto lone = by_image || !for_folds ? std::map<ClassId, BlockGrid>() : grids_of_lone_classes(data);
  Units units{.noun = !by_image ? "region" : has_groups ? "group" : "image"};
  for (const auto& entry : lone) units.cut.push_back(data.classes.names[entry.first]);

  std::map<UnitKey, std::uint32_t> numbers;
  const auto number = [&](const UnitKey& key) { return numbers.try_emplace(key, numbers.size()).first->second; };
  for (MarkedImage& image : data.images) {
    const bool in_blocks = !by_image && !image.runs.empty() && (data.are_dots || is_marked_all_over(image));
    if (in_blocks) units.noun = "block";
    const BlockGrid all_over{{{}, image.size}, {4, 4}};
    std::vector<MarkedRun> pieces;
    for (const MarkedRun& run : image.runs) {
      const BlockGrid* grid = in_blocks ? &all_over : lone.contains(run.label) ? &lone.at(run.label) : nullptr;
      const auto unit_of = [&](int block) {
        return number(by_image ? UnitKey(image.family, 0, 0)
                               : UnitKey(ground_of(data, image), in_blocks ? UINT32_MAX : run.region, block));
      };
      cut_into_blocks(run, grid, unit_of, pieces);
    }
    image.runs = std::move(pieces);
  }
  units.count = numbers.size();
  return units;
}

Indices deal_units(const MarkedImages& data, std::size_t units, std::size_t folds, std::uint64_t seed) {
  // Units are stratified by their rarest class, which is the one that occurs in the fewest units.
  std::vector<std::set<ClassId>> classes(units);
  for (const MarkedImage& image : data.images) {
    for (const MarkedRun& run : image.runs) classes[run.unit].insert(data.are_dots ? UINT32_MAX : run.label);
    for (const Dot& dot : image.dots) classes[image.run_at(dot.pixel)->unit].insert(dot.label);
  }
  std::map<ClassId, std::size_t> spread;
  for (const std::set<ClassId>& own : classes) {
    for (const ClassId label : own) ++spread[label];
  }
  const auto rarity = [&](ClassId label) { return std::pair(spread.at(label), label); };
  Indices order = all_indices(units);
  Random(seed).shuffle(order);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t unit) { return rarity(std::ranges::min(classes[unit], {}, rarity)); });
  Indices fold_of(units);
  for (std::size_t i = 0; i < units; ++i) fold_of[order[i]] = i % folds;
  return fold_of;
}

MarkedImages keep_runs(const MarkedImages& data, const std::function<bool(std::size_t, const MarkedRun&)>& kept) {
  MarkedImages part = data;
  for (std::size_t i = 0; i < part.images.size(); ++i) {
    MarkedImage& image = part.images[i];
    std::erase_if(image.runs, [&](const MarkedRun& run) { return !kept(i, run); });
    std::erase_if(image.dots, [&](const Dot& dot) { return image.run_at(dot.pixel) == nullptr; });
    image.runs.shrink_to_fit();
  }
  return part;
}

}  // namespace svmtool
