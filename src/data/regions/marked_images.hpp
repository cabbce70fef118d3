#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

// Images with all their marks, from which pixels are learned. Marks are run-length encoded.
namespace svmtool {

/// Consecutive marked pixels of one row.
struct MarkedRun {
  int y = 0;
  int first = 0;
  int end = 0;
  ClassId label = 0;
  std::uint32_t region = 0;  ///< The patch or shape that it belongs to.
  std::uint32_t unit = 0;    ///< What no fold may divide: see pixels/folds.hpp.

  [[nodiscard]] std::size_t length() const { return end - first; }
};

struct Dot {
  cv::Point pixel;
  ClassId label = 0;
};

/// The dots in the rows from `top` to before `bottom`. `dots` must be sorted by row.
std::span<const Dot> dots_in_rows(std::span<const Dot> dots, int top, int bottom);

/// Where the marks are dots, the runs cover the ground on which every object has one, and their labels mean nothing.
struct MarkedImage {
  Sample sample;
  cv::Size size;
  std::vector<MarkedRun> runs{};  ///< Sorted by row and column, like the dots.
  std::vector<Dot> dots{};
  std::size_t family = 0;  ///< Related images have the same number.

  /// Calls `visit` with the part of each run that lies in `area`.
  template <class Visit>
  void for_each_run(const cv::Rect& area, const Visit& visit) const {
    for (int y = area.y; y < area.br().y; ++y) {
      auto run = std::ranges::upper_bound(runs, std::pair(y, area.x), {},
                                          [](const MarkedRun& one) { return std::pair(one.y, one.end); });
      for (; run != runs.end() && run->y == y && run->first < area.br().x; ++run) {
        visit(MarkedRun{y, std::max(run->first, area.x), std::min(run->end, area.br().x), run->label, run->region,
                        run->unit});
      }
    }
  }
  /// Null if the pixel is not marked.
  [[nodiscard]] const MarkedRun* run_at(cv::Point pixel) const;
  /// Declares that every object in the image has a dot, and sorts the dots.
  void cover_with_dots();
};

/// The classes of masks, and how the masks spell them.
struct MaskClasses {
  std::vector<std::string> names;
  std::vector<std::uint16_t> values{};  ///< The masks' own numbers if they have those, and else positions from 1.
  std::string background{};             ///< The class of all that was not marked, whose value is 0. It may be empty.
};

struct MarkedImages {
  MaskClasses classes;  ///< Sorted by name.
  std::vector<MarkedImage> images{};
  bool are_dots = false;
  bool is_shared = false;  ///< One mask lies over all the images, as over several dates of a scene.
  std::vector<Skipped> skipped{};

  /// The pixels of each class, or its dots.
  [[nodiscard]] Indices totals() const;
  [[nodiscard]] std::size_t bytes() const;
};

/// Reads the marks that `options.regions` name, for the images or folders in `paths`, and says what it has found.
MarkedImages read_marked_images(std::span<const std::string> paths, const ReadOptions& options, Observer& observer);

}  // namespace svmtool
