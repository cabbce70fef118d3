#include "data/regions/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/memory.hpp"
#include "geo/georeference.hpp"
#include "svmtool/error.hpp"

namespace svmtool {

std::vector<Run> RunList::take() && {
  const std::size_t needed = held_ + count_ * kBytesEach;
  if (needed <= memory_) return std::move(runs_);
  // The advice leaves room for GDAL, which may have been loaded to compare places.
  throw Error(fmt::format("so finely divided a mask needs {} of memory, but the budget is {}", format_size(needed),
                          format_size(memory_)),
              "", {Diagnosis::OverBudget, format_size(needed + kGdalBytes), kCounted, needed + kGdalBytes});
}

void sort_runs(std::vector<Run>& runs) {
  std::ranges::sort(runs, {}, [](const Run& run) { return std::pair(run.y, run.first); });
}

void for_each_gap(std::vector<Run>& runs, cv::Size size, const std::function<void(const Run&)>& visit) {
  sort_runs(runs);
  const std::size_t count = runs.size();
  std::size_t next = 0;
  for (int y = 0; y < size.height; ++y) {
    int x = 0;
    for (; next < count && runs[next].y == y; x = runs[next++].end) {
      if (x < runs[next].first) visit({y, x, runs[next].first});
    }
    if (x < size.width) visit({y, x, size.width});
  }
}

void for_each_touching(std::vector<Run>& runs, const std::function<void(std::size_t, std::size_t)>& visit) {
  sort_runs(runs);
  for (std::size_t i = 0, above = 0; i < runs.size(); ++i) {
    const Run& run = runs[i];
    if (i > 0 && runs[i - 1].y == run.y && runs[i - 1].end == run.first) visit(i, i - 1);
    while (std::pair(runs[above].y, runs[above].end) < std::pair(run.y - 1, run.first)) ++above;
    for (std::size_t j = above; runs[j].y == run.y - 1 && runs[j].first <= run.end; ++j) visit(i, j);
  }
}

void mark_background(Marking& marking, cv::Size size, const std::string& label, int tile) {
  constexpr int kBlocks = 8;
  const int side = std::max((std::max(size.width, size.height) - 1) / kBlocks + 1, 4 * tile);
  const std::size_t first_block = marking.class_of.size();
  marking.class_of.resize(first_block + kBlocks * kBlocks, static_cast<std::uint32_t>(marking.classes.size()));
  marking.classes.push_back(label);
  std::vector<Run>& runs = marking.runs;
  runs.reserve(2 * runs.size() + static_cast<std::size_t>(size.height) * kBlocks);
  for_each_gap(runs, size, [&](const Run& gap) {
    for (int x = gap.first; x < gap.end; x = runs.back().end) {
      runs.push_back({gap.y, x, std::min(gap.end, x - x % side + side),
                      static_cast<std::uint32_t>(first_block + gap.y / side * kBlocks + x / side)});
    }
  });
}

}  // namespace svmtool
