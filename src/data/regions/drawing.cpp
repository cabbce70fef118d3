#include "data/regions/drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>
#include <span>
#include <tuple>
#include <utility>

#include "base/disjoint_sets.hpp"

namespace svmtool {
namespace {

constexpr std::uint32_t kNobody = UINT32_MAX;

/// The first pixel whose centre is at or past `place`, from 0 to `count`.
int first_from(double place, int count) {
  return static_cast<int>(std::clamp<double>(std::ceil(place - 0.5), 0, count));
}

bool is_finite(cv::Point2d point) { return std::abs(point.x) < 1e9 && std::abs(point.y) < 1e9; }

class Canvas {
 public:
  Canvas(cv::Size size, std::size_t memory, std::size_t held)
      : size_(size), memory_(memory), held_(held), runs_(memory, held) {}

  /// Starts a region, to which the next calls add. They leave out what lies outside the image.
  void start(const std::string& label) {
    const auto [entry, is_new] = numbers_.emplace(label, numbers_.size());
    if (is_new) marking_.classes.push_back(label);
    marking_.class_of.push_back(entry->second);
  }

  void add_pixels(int y, int first, int end) {
    const Run run{y, std::max(first, 0), std::min(end, size_.width),
                  static_cast<std::uint32_t>(marking_.class_of.size() - 1)};
    if (y >= 0 && y < size_.height && run.first < run.end) runs_.add(run);
  }

  /// The pixels whose centres an odd number of `rings` enclose.
  void add_area(std::span<const std::vector<cv::Point2d>> rings) {
    RunList found(memory_, held_);  // Where each edge crosses the middle of each row.
    for (const std::span<const cv::Point2d> ring : rings) {
      if (!std::ranges::all_of(ring, is_finite)) return;
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const auto [top, bottom] =
            std::ranges::minmax(std::array{ring[i], ring[(i + 1) % ring.size()]}, {}, &cv::Point2d::y);
        for (int y = first_from(top.y, size_.height); y < first_from(bottom.y, size_.height); ++y)
          found.add({y, first_from(top.x + (y + 0.5 - top.y) * (bottom.x - top.x) / (bottom.y - top.y), size_.width)});
      }
    }
    std::vector<Run> crossings = std::move(found).take();
    sort_runs(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
      add_pixels(crossings[i].y, crossings[i].first, crossings[i + 1].first);
  }

  /// The pixels along a line, or under one point.
  void add_path(std::span<const cv::Point2d> points) {
    if (!std::ranges::all_of(points, is_finite)) return;
    const auto pixel = [&](std::size_t i) { return cv::Point(cvFloor(points[i].x), cvFloor(points[i].y)); };
    for (std::size_t i = 0; i < points.size(); ++i) {
      cv::LineIterator line(size_, pixel(i == 0 ? 0 : i - 1), pixel(i));
      for (int step = 0; step < line.count; ++step, ++line) add_pixels(line.pos().y, line.pos().x, line.pos().x + 1);
    }
  }

  [[nodiscard]] std::size_t run_count() const { return runs_.count(); }
  [[nodiscard]] Marking finish() && {
    std::vector<Run> runs = std::move(runs_).take();
    std::vector<std::uint64_t> areas(marking_.class_of.size());
    for (const Run& run : runs) areas[run.region] += run.length();
    std::ranges::sort(runs, {},
                      [&](const Run& run) { return std::tuple(run.y, areas[run.region], run.region, run.first); });

    owners_.assign(size_.width, kNobody);
    DisjointSets joined(areas.size());
    std::vector<Run> flat;
    flat.reserve(2 * runs.size());  // Each run cuts at most one other in two.
    for (auto row = runs.begin(); row != runs.end();) {
      const auto end = std::find_if(row, runs.end(), [&](const Run& run) { return run.y != row->y; });
      flatten({row, end}, joined, flat);
      row = end;
    }
    for_each_touching(flat, [&](std::size_t i, std::size_t j) {
      if (marking_.class_of[flat[i].region] == marking_.class_of[flat[j].region])
        joined.join(flat[i].region, flat[j].region);
    });
    for (std::uint32_t shape = 0; shape < areas.size(); ++shape) {
      if (joined.root(shape) != shape) marking_.merged.emplace_back(shape, joined.root(shape));
    }
    for (Run& run : flat) run.region = static_cast<std::uint32_t>(joined.root(run.region));
    marking_.runs = std::move(flat);
    return std::move(marking_);
  }

  /// Leaves each region as it is, even where it touches another.
  [[nodiscard]] Marking finish_apart() && {
    marking_.runs = std::move(runs_).take();
    return std::move(marking_);
  }

 private:
  /// `row` has the smallest shapes first, and each pixel goes to the first that claims it.
  void flatten(std::span<const Run> row, DisjointSets& joined, std::vector<Run>& flat) {
    for (const Run& run : row) {
      for (int x = run.first; x < run.end; ++x) {
        if (owners_[x] == kNobody) {
          if (x == run.first || flat.empty() || flat.back().end != x || flat.back().y != run.y ||
              flat.back().region != run.region)
            flat.push_back({run.y, x, x, run.region});
          ++flat.back().end;
          owners_[x] = run.region;
        } else if (marking_.class_of[owners_[x]] == marking_.class_of[run.region]) {
          joined.join(owners_[x], run.region);
        } else {
          ++marking_.contested;
        }
      }
    }
    for (const Run& run : row) std::fill(owners_.begin() + run.first, owners_.begin() + run.end, kNobody);
  }

  cv::Size size_;
  std::size_t memory_;
  std::size_t held_;
  RunList runs_;
  Marking marking_;
  std::map<std::string, std::uint32_t> numbers_;
  std::vector<std::uint32_t> owners_;  ///< The region of each pixel of the row that is being flattened.
};

void add_shape(const Shape& shape, const std::function<cv::Point2d(std::size_t)>& pixel_of, Canvas& canvas) {
  for (const Outline& outline : shape.outlines) {
    std::vector<std::vector<cv::Point2d>> rings(outline.starts.size() - 1);
    for (std::size_t r = 0; r < rings.size(); ++r) {
      rings[r].resize(outline.starts[r + 1] - outline.starts[r]);
      for (std::size_t i = 0; i < rings[r].size(); ++i) rings[r][i] = pixel_of(outline.starts[r] + i);
    }
    outline.is_area ? canvas.add_area(rings) : canvas.add_path(rings.front());
  }
  for (const cv::Rect& box : shape.boxes) {
    for (int y = box.y; y < box.br().y; ++y) canvas.add_pixels(y, box.x, box.br().x);
  }
}

/// Each point of `shape` is an object. All else that it has is one more, at the centre of the box around it.
void add_centres(const Shape& shape, const std::function<cv::Point2d(std::size_t)>& pixel_of, Canvas& canvas) {
  std::vector<cv::Point2d> centres;
  std::vector<cv::Point2d> corners;
  for (const Outline& outline : shape.outlines) {
    const bool is_point = outline.starts.back() == outline.starts.front() + 1;
    for (std::size_t vertex = outline.starts.front(); vertex < outline.starts.back(); ++vertex)
      (is_point ? centres : corners).push_back(pixel_of(vertex));
  }
  for (const cv::Rect& box : shape.boxes) corners.insert(corners.end(), {box.tl(), box.br()});
  if (!corners.empty()) {
    const auto [left, right] = std::ranges::minmax(corners, {}, &cv::Point2d::x);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &cv::Point2d::y);
    centres.emplace_back((left.x + right.x) / 2, (top.y + bottom.y) / 2);
  }
  for (const cv::Point2d& centre : centres) {
    canvas.start(shape.label);
    canvas.add_path({&centre, 1});
  }
}

}  // namespace

Marking draw_shapes(const Shapes& all, cv::Size size, const ReadOptions& options, const Placement& placement) {
  constexpr std::size_t kRegionBytes = 80;  // A region's class, area, and record of what it has merged with.
  const std::function<cv::Point2d(std::size_t)> pixel_of = [&](std::size_t vertex) {
    return placement.pixel_of ? placement.pixel_of(vertex) : all.vertices[vertex];
  };
  Canvas canvas(size, options.memory.bytes, all.bytes + all.shapes.size() * kRegionBytes);
  for (std::size_t s = 0; s < all.shapes.size(); ++s) {
    const std::size_t before = canvas.run_count();
    canvas.start(all.shapes[s].label);
    if (!placement.belongs || placement.belongs(all.shapes[s]))
      (options.regions.dots ? add_centres : add_shape)(all.shapes[s], pixel_of, canvas);
    if (placement.has_drawn != nullptr && canvas.run_count() > before) (*placement.has_drawn)[s] = true;
  }
  return options.regions.dots ? std::move(canvas).finish_apart() : std::move(canvas).finish();
}

}  // namespace svmtool
