#include "training/near_copies.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/disjoint_sets.hpp"
#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "kernel/measure.hpp"
#include "svmtool/kernel.hpp"

namespace svmtool {
namespace {

/// The most pictures of one part that can be told from those of others, as in a burst of frames.
constexpr std::size_t kLongestBurst = 32;
constexpr float kTimesNearer = 4;

/// A picture's nearest others, by 1 less the correlation of their sketches.
struct Neighbours {
  std::vector<std::pair<float, std::size_t>> nearest;
  float reach = 0;  ///< Those that are nearer than this may be copies.
};

std::vector<Neighbours> find_neighbours(std::span<const Sketch> sketches, Observer& observer) {
  const std::size_t n = sketches.size();
  Matrix<float> gradients(n, Sketch::gradient_count(Sketch::kFinestSide));
  parallel_for(n, [&](std::size_t i) {
    std::ranges::copy(sketches[i].gradients(Sketch::kFinestSide), gradients.row(i).begin());
  });
  const PackedRows packed(gradients);
  const std::size_t yardstick = std::min(kLongestBurst, n / 2);  // The picture itself is the 0th.
  std::vector<Neighbours> all(n);
  Progress progress(observer, "finding near-copies", n);
  parallel_chunks(n, PackedRows::kPanel, [&](std::size_t first, std::size_t count) {
    Matrix<float> correlations(count, n);
    measure_rows(Measure::Dot, gradients.view().row_range(first, count), packed, 0, n, correlations.view());
    std::vector<std::pair<float, std::size_t>> others(n);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < n; ++j) others[j] = {1 - correlations(i, j), j};
      std::ranges::partial_sort(others, others.begin() + yardstick + 1);
      all[first + i] = {{others.begin(), others.begin() + yardstick},
                        std::min(1 - Sketch::kSameCorrelation, others[yardstick].first / kTimesNearer)};
    }
    progress.advance(count);
  });
  return all;
}

}  // namespace

Indices find_near_copies(std::span<const Sample> samples, std::span<const Sketch> sketches, Observer& observer) {
  DisjointSets parts(samples.size());
  std::unordered_map<std::string_view, std::size_t> first_of_group;
  std::unordered_map<std::uint64_t, std::size_t> first_with_content;
  Indices distinct;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!samples[i].group.empty()) parts.join(i, first_of_group.emplace(samples[i].group, i).first->second);
    const auto [same, is_new] = first_with_content.emplace(samples[i].content, i);
    parts.join(i, same->second);
    if (is_new) distinct.push_back(i);
  }
  const std::vector<Neighbours> neighbours = find_neighbours(select(sketches, distinct), observer);
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    for (const auto& [distance, j] : neighbours[i].nearest) {
      if (distance < std::min(neighbours[i].reach, neighbours[j].reach)) parts.join(distinct[i], distinct[j]);
    }
  }
  Indices firsts(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) firsts[i] = parts.root(i);
  return firsts;
}

}  // namespace svmtool
