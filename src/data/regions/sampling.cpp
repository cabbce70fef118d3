#include "data/regions/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "image/scene.hpp"
#include "svmtool/error.hpp"

namespace svmtool {

void PixelSampler::add(Marking marking, std::size_t image, cv::Size size, bool is_shared) {
  std::vector<Run>& runs = marking.runs;
  std::ranges::sort(runs, {}, [](const Run& run) { return std::tuple(run.region, run.y, run.first); });
  for (auto first = runs.begin(); first != runs.end();) {
    const auto end = std::find_if(first, runs.end(), [&](const Run& run) { return run.region != first->region; });
    auto& [label, heap] = *heaps_.try_emplace(marking.classes[marking.class_of[first->region]]).first;
    if (heaps_.size() > kMaxMaskClasses) throw Error(fmt::format("the masks have over {} classes", kMaxMaskClasses));
    add_region({first, end}, {.image = image, .region = {is_shared ? 0 : image, first->region}, .label = &label}, size,
               heap);
    first = end;
  }
}

void PixelSampler::add_region(std::span<const Run> runs, Spot spot, cv::Size size, std::vector<Spot>& heap) {
  std::vector<std::uint64_t> ends;
  for (const Run& run : runs) ends.push_back((ends.empty() ? 0 : ends.back()) + run.end - run.first);
  const std::uint64_t area = ends.back();
  marked_[*spot.label] += area;

  // Steps of the golden section visit each pixel once, and always land far from the earlier ones.
  auto step = static_cast<std::uint64_t>(0.6180339887 * static_cast<double>(area));
  while (std::gcd(step, area) != 1) ++step;
  const std::array<std::uint64_t, 3> name{spot.image, static_cast<std::uint64_t>(runs[0].y),
                                          static_cast<std::uint64_t>(runs[0].first)};
  const std::uint64_t seed = hash_bytes(bytes_of(std::span<const std::uint64_t>(name)));
  for (std::uint64_t drawn = 0, place = seed % area; drawn < area; ++drawn, place = (place + step) % area) {
    spot.rank = (static_cast<double>(drawn) + static_cast<double>(seed >> 11U) * 0x1p-53) /
                std::sqrt(static_cast<double>(area));
    if (heap.size() == per_class_) {
      if (spot.rank >= heap.front().rank) return;
      std::ranges::pop_heap(heap, {}, &Spot::rank);
      heap.pop_back();
    }
    const std::size_t r = std::ranges::upper_bound(ends, place) - ends.begin();
    spot.pixel = {runs[r].end - static_cast<int>(ends[r] - place), runs[r].y};
    spot.tile = tile_around(spot.pixel, tile_, size);
    heap.push_back(spot);
    std::ranges::push_heap(heap, {}, &Spot::rank);
  }
}

void PixelSampler::drop(const std::string& label) {
  heaps_.erase(label);
  marked_.erase(label);
}

std::uint64_t PixelSampler::marked() const {
  std::uint64_t all = 0;
  for (const auto& entry : marked_) all += entry.second;
  return all;
}

std::vector<Spot> PixelSampler::spots() const {
  std::vector<Spot> all;
  for (const auto& entry : heaps_) all.insert(all.end(), entry.second.begin(), entry.second.end());
  std::ranges::sort(all, {},
                    [](const Spot& spot) { return std::tuple(spot.rank, spot.image, spot.pixel.y, spot.pixel.x); });
  return all;
}

}  // namespace svmtool
