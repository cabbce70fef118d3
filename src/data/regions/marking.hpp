#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <opencv2/core/types.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/disjoint_sets.hpp"

namespace svmtool {

/// Consecutive pixels of one row that belong to one region.
struct Run {
  int y = 0;
  int first = 0;
  int end = 0;
  std::uint32_t region = 0;

  [[nodiscard]] int length() const { return end - first; }
};

/// What is marked in one image. Every kind of mask is read into this run-length form, whose size follows the regions'
/// edges and not their area.
struct Marking {
  std::vector<std::string> classes{};     ///< A class without a name marks pixels that must give no samples.
  std::vector<std::uint32_t> class_of{};  ///< The position in `classes` of each region's class.
  std::vector<Run> runs{};                ///< No two overlap, unless they are dots.
  std::size_t contested = 0;              ///< Pixels that shapes of different classes cover.
  /// Each shape that has become part of another's region, and that region.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> merged{};
};

/// Sorts by row, and then by column.
void sort_runs(std::vector<Run>& runs);

/// Sorts `runs`, and calls `visit` with each stretch of a row that none of them covers. `visit` may append to `runs`.
void for_each_gap(std::vector<Run>& runs, cv::Size size, const std::function<void(const Run&)>& visit);

/// Sorts `runs`, which must not overlap, by row and column. Calls `visit` with the positions of each two that touch at
/// a side or a corner.
void for_each_touching(std::vector<Run>& runs, const std::function<void(std::size_t, std::size_t)>& visit);

/// Gathers runs within a memory budget. Past the budget it only counts them, so that a refusal names the whole amount.
class RunList {
 public:
  /// The memory of a run until its pixels are drawn: itself, a copy of the list, and its share of the regions.
  static constexpr std::size_t kBytesEach = 4 * sizeof(Run);

  /// The `Diagnosis::setting` of the Error from `take`. It shows that the amount is exact.
  static constexpr const char* kCounted = "masks";

  /// Of `memory`, `held` is taken already.
  RunList(std::size_t memory, std::size_t held) : memory_(memory), held_(held) {}

  void add(const Run& run) {
    if (held_ + ++count_ * kBytesEach <= memory_) runs_.push_back(run);
  }
  [[nodiscard]] std::size_t count() const { return count_; }
  /// Returns the runs. Throws an Error if they did not fit.
  [[nodiscard]] std::vector<Run> take() &&;

 private:
  std::size_t memory_;
  std::size_t held_;
  std::size_t count_ = 0;
  std::vector<Run> runs_;
};

/// Gives all unmarked pixels the class `label`. So that every fold can have some, they are cut into square regions:
/// eight along the longer side, or fewer if a square would be narrower than four times `tile`.
void mark_background(Marking& marking, cv::Size size, const std::string& label, int tile);

}  // namespace svmtool
