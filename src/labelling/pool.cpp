#include "labelling/pool.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "features/feature_space.hpp"
#include "features/weighting.hpp"
#include "kernel/gram.hpp"
#include "kernel/measure.hpp"
#include "labelling/clusters.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kMaxGroups = 40;
constexpr std::size_t kMinMeanGroupSize = 8;
/// Weights and centres are fitted on this many images, and the kernel's scale on fewer.
constexpr std::size_t kFitted = 2000;
constexpr std::size_t kScaled = 400;

std::span<const std::size_t> at_most(const Indices& rows, std::size_t count) {
  return std::span(rows).first(std::min(count, rows.size()));
}

Vectors weighted(const Features& data, std::span<const std::size_t> fitted) {
  const Subspace all = whole_space(data.space);
  const Weighting weighting = fit_weighting(data.vectors, fitted, all);
  const Indices rows = all_indices(data.samples.size());
  Vectors points(rows.size(), data.vectors.cols());
  parallel_chunks(rows.size(), 64, [&](std::size_t first, std::size_t count) {
    const Vectors part = weighting.apply(data.vectors, std::span(rows).subspan(first, count), all);
    std::ranges::copy(part.values(), points.row(first).data());
  });
  return points;
}

}  // namespace

Pool::Pool(const Features& data, Indices random_order, std::uint64_t chosen_seed)
    : order(std::move(random_order)), seed(chosen_seed), points(weighted(data, at_most(order, kFitted))) {
  related = find_related(data.samples, source_of(points));
  const KernelGrid grid;
  const KernelType& type = *grid.types.front();
  kernel = usual_kernel(grid, type, data_unit(type.measure, select_vectors(points, at_most(order, kScaled)), seed));
  Random random(seed);
  const std::size_t count = std::clamp<std::size_t>(order.size() / kMinMeanGroupSize, 2, kMaxGroups);
  groups = find_clusters(points.dense(), order, count, kFitted, random);
}

Indices Pool::by_distance_from(std::size_t row) const {
  Matrix<float> squares(size(), 1);
  measure_rows(Measure::SquaredDistance, points, PackedRows(VectorsView(points).row_range(row, 1)), 0, 1,
               squares.view());
  Indices others = order;
  std::erase(others, row);
  std::ranges::stable_sort(others, {}, [&](std::size_t other) { return squares(other, 0); });
  return others;
}

Indices Annotations::labelled() const {
  Indices rows = all_indices(labels.size());
  std::erase_if(rows, [&](std::size_t row) { return !labels[row]; });
  return rows;
}

Indices random_sample(const Pool& pool, const Annotations& annotations) {
  Indices rows;
  for (const std::size_t row : pool.order) {
    if (annotations.is_open(row)) break;
    if (annotations.labels[row]) rows.push_back(row);
  }
  return rows;
}

}  // namespace svmtool
