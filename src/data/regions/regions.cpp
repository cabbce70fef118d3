#include "data/regions/regions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "data/regions/grouping.hpp"
#include "data/regions/sampling.hpp"
#include "data/regions/survey.hpp"

namespace svmtool {
namespace {

void validate_tiles(const RegionOptions& regions) {
  if (regions.tile && (*regions.tile < 1 || *regions.tile > kMaxTile))
    throw UsageError(fmt::format("`tile` must be from 1 to {}", kMaxTile));
  if (regions.per_class < 2 || regions.per_class > kMaxSamplesPerClass)
    throw UsageError(fmt::format("`per_class` must be from 2 to {}", kMaxSamplesPerClass));
  if (regions.dots) throw UsageError("dots give no tiles, so `task` count is only for cv, train and eval");
}

void tell_groups(const RegionGroups& grouping, Account& account) {
  account.add(grouping.by_image ? fmt::format("{} in {}, which folds keep whole", count_of(grouping.regions, "region"),
                                              count_of(grouping.groups, "picture"))
              : grouping.dropped == 0 && grouping.groups < grouping.regions
                  ? fmt::format("{}, which their overlapping tiles join into {} that folds keep whole",
                                count_of(grouping.regions, "region"), count_of(grouping.groups, "group"))
                  : count_of(grouping.groups, "region") + ", which folds keep whole");
  if (grouping.cut.empty()) return;
  account.add(fmt::format("but {} cut into blocks",
                          grouping.cut.size() == 1 ? "one is" : fmt::format("{} are", grouping.cut.size())));
  warn_of_cut_classes(grouping.cut, account.observer());
}

}  // namespace

void warn_of_cut_classes(std::span<const std::string> classes, Observer& observer) {
  observer.warning(
      {fmt::format("folds divide the only region of {} into blocks, so the error holds for that region and will be "
                   "higher elsewhere; mark more regions, far apart",
                   list_some(classes))});
}

Dataset read_regions(std::span<const std::string> paths, const ReadOptions& options, Account& account) {
  validate_tiles(options.regions);
  const int side = options.regions.tile.value_or(1);
  PixelSampler sampler(options.regions.per_class, side);
  std::vector<MarkedFrame> frames;
  const MaskSurvey survey = survey_masks(paths, options, account, [&](const MarkedFrame& frame, Marking marking) {
    sampler.add(std::move(marking), frames.size(), frame.size, frame.is_shared);
    frames.push_back(frame);
  });
  if (survey.void_value) sampler.drop(*survey.void_value);
  std::vector<Spot> spots = sampler.spots();
  for (Spot& spot : spots) spot.region.second = survey.region_of(spot.region.second);
  if (spots.size() < sampler.marked()) account.add(fmt::format("drawn from {} labelled pixels", sampler.marked()));
  RegionGroups grouping = group_spots(spots, side);
  // A test set has no folds, and its blocks would pass for independent evidence.
  if (options.usual_part != Part::Test) cut_lone_classes(spots, side, grouping);
  if (options.group_pattern.empty()) tell_groups(grouping, account);
  if (grouping.dropped > 0) {
    account.add(
        fmt::format("left out {} that overlap those of another region or block", count_of(grouping.dropped, "tile")));
  }
  const auto is_first_class = [&](const Spot& spot) { return spot.label == spots.front().label; };
  if (options.regions.background.empty() && std::ranges::all_of(spots, is_first_class))
    account.observer().warning({std::string(kOneClassMarked) + "; " + kBackgroundAdvice});

  std::ranges::sort(spots, {}, [&](const Spot& spot) {
    const cv::Size chunk = frames[spot.image].chunk;
    return std::tuple(spot.image, spot.pixel.y / chunk.height, spot.pixel.x / chunk.width, spot.pixel.y, spot.pixel.x);
  });
  Dataset tiles{.skipped = survey.skipped};
  tiles.samples.reserve(spots.size());
  for (const Spot& spot : spots) {
    tiles.samples.push_back({.path = frames[spot.image].path,
                             .target = *spot.label,
                             .group = fmt::format("group {}", spot.group + 1),
                             .frame = frames[spot.image].frame,
                             .region = spot.tile,
                             .point = spot.pixel});
  }
  return tiles;
}

const char* noun_of(std::span<const Sample> samples) {
  if (samples.empty() || !samples.front().point) return "image";
  return samples.front().region.value_or(cv::Rect()).area() == 1 ? "pixel" : "tile";
}

}  // namespace svmtool
