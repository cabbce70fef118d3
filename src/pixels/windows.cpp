#include "pixels/windows.hpp"

#include <array>
#include <map>
#include <set>
#include <tuple>

#include "base/hash.hpp"
#include "pixels/reader.hpp"

namespace svmtool {

std::vector<cv::Rect> marked_areas(const MarkedImage& image) {
  std::map<std::pair<int, int>, cv::Rect> squares;
  for (const MarkedRun& run : image.runs) {
    for (int x = run.first; x < run.end;) {
      const int end = std::min(run.end, x - x % kWindowSide + kWindowSide);
      squares[{run.y / kWindowSide, x / kWindowSide}] |= cv::Rect(x, run.y, end - x, 1);
      x = end;
    }
  }
  std::vector<cv::Rect> areas;
  areas.reserve(squares.size());
  for (const auto& entry : squares) areas.push_back(entry.second);
  return areas;
}

cv::Rect square_around(const cv::Rect& area, cv::Size size) {
  return cv::Rect(area.x - area.x % kWindowSide, area.y - area.y % kWindowSide, kWindowSide, kWindowSide) &
         cv::Rect({}, size);
}

std::vector<Window> stratified_windows(const MarkedImages& data, std::uint64_t seed) {
  std::vector<std::pair<std::uint64_t, Window>> shuffled;
  for (std::size_t i = 0; i < data.images.size(); ++i) {
    for (const cv::Rect& area : marked_areas(data.images[i])) {
      const std::array place{static_cast<int>(i), area.x / (2 * kWindowSide), area.y / (2 * kWindowSide)};
      shuffled.emplace_back(hash_bytes(bytes_of(std::span<const int>(place)), seed), Window{i, area});
    }
  }
  std::ranges::stable_sort(shuffled, {}, [](const auto& entry) { return entry.first; });
  // A window's rank is the number of earlier windows that have its rarest class.
  std::map<ClassId, std::uint64_t> met;
  for (auto& entry : shuffled) {
    std::set<ClassId> labels;
    const Window& window = entry.second;
    data.images[window.image].for_each_run(window.area, [&](const MarkedRun& run) { labels.insert(run.label); });
    for (const Dot& dot : dots_in_rows(data.images[window.image].dots, window.area.y, window.area.br().y)) {
      if (window.area.contains(dot.pixel)) labels.insert(1 + dot.label);  // The ground of dots has the label 0.
    }
    entry.first = UINT64_MAX;
    for (const ClassId label : labels) entry.first = std::min(entry.first, met[label]++);
  }
  std::ranges::stable_sort(shuffled, {}, [](const auto& entry) { return entry.first; });
  std::vector<Window> windows;
  windows.reserve(shuffled.size());
  for (const auto& entry : shuffled) windows.push_back(entry.second);
  return windows;
}

std::vector<Window> first_windows(std::vector<Window> windows, double pixels) {
  std::size_t count = 0;
  for (; count < windows.size() && pixels > 0; ++count)
    pixels -= grown(windows[count].area, filter_reach(kFilterScales.size())).area();
  windows.resize(count);
  return windows;
}

std::vector<Window> first_windows_for_network(std::vector<Window> windows, const MarkedImages& data, int cell,
                                              std::size_t tokens) {
  std::set<std::tuple<std::size_t, int, int>> met;
  std::size_t count = 0;
  for (std::size_t made = 0; count < windows.size() && made < tokens; ++count) {
    const Window& window = windows[count];
    for (const cv::Rect& seen : PatchLayout{data.images[window.image].size, cell}.windows_near(window.area))
      made += met.emplace(window.image, seen.x, seen.y).second ? seen.area() : 0;
  }
  windows.resize(count);
  return windows;
}

std::vector<std::vector<cv::Rect>> areas_by_image(std::span<const Window> windows, std::size_t images) {
  std::vector<std::vector<cv::Rect>> areas(images);
  for (const Window& window : windows) areas[window.image].push_back(window.area);
  for (std::vector<cv::Rect>& own : areas)
    std::ranges::sort(own, {}, [](const cv::Rect& area) { return std::pair(area.y / kWindowSide, area.x); });
  return areas;
}

}  // namespace svmtool
