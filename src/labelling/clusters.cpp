#include "labelling/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "kernel/measure.hpp"
#include "svmtool/kernel.hpp"

namespace svmtool {
namespace {

struct Nearest {
  std::size_t centre = 0;
  float square = 0;  ///< The squared distance to that centre.
};

std::vector<Nearest> nearest_centres(const Matrix<float>& points, std::span<const std::size_t> rows,
                                     const Matrix<float>& centres) {
  const PackedRows packed(centres);
  std::vector<Nearest> nearest(rows.size());
  parallel_chunks(rows.size(), PackedRows::kPanel, [&](std::size_t first, std::size_t count) {
    Matrix<float> squares(count, centres.rows());
    measure_rows(Measure::SquaredDistance, select_rows(points.view(), rows.subspan(first, count)), packed, 0,
                 centres.rows(), squares.view());
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<const float> row = squares.row(i);
      const auto least = std::ranges::min_element(row);
      nearest[first + i] = {static_cast<std::size_t>(least - row.begin()), *least};
    }
  });
  return nearest;
}

/// Greedy k-means++. A centre is drawn in proportion to its squared distance from the centres so far. Of a few such
/// draws, the one that leaves the least sum of squares is kept, so that outliers seldom get a centre.
Matrix<float> seed_centres(const Matrix<float>& points, std::size_t count, Random& random) {
  constexpr std::size_t kDraws = 4;
  const PackedRows packed(points);
  std::vector<float> squares(points.rows(), HUGE_VALF);
  std::vector<double> sums(points.rows());
  std::iota(sums.begin(), sums.end(), 1);
  Matrix<float> left(kDraws, points.rows());
  Indices chosen;
  while (chosen.size() < count && sums.back() > 0) {
    Indices drawn(kDraws);
    for (std::size_t& row : drawn) row = std::ranges::upper_bound(sums, random.uniform() * sums.back()) - sums.begin();
    measure_rows(Measure::SquaredDistance, select_rows(points.view(), drawn), packed, 0, points.rows(), left.view());
    std::vector<double> totals(kDraws);
    for (std::size_t d = 0; d < kDraws; ++d) {
      for (std::size_t i = 0; i < points.rows(); ++i) totals[d] += left(d, i) = std::min(left(d, i), squares[i]);
    }
    const std::size_t best = std::ranges::min_element(totals) - totals.begin();
    chosen.push_back(drawn[best]);
    std::ranges::copy(left.row(best), squares.begin());
    std::inclusive_scan(squares.begin(), squares.end(), sums.begin(), std::plus(), 0.0);
  }
  return select_rows(points.view(), chosen);
}

/// Moves each centre to the mean of the points that are nearest to it.
void move_centres(const Matrix<float>& points, Matrix<float>& centres) {
  const std::vector<Nearest> nearest = nearest_centres(points, all_indices(points.rows()), centres);
  std::vector<float> sizes(centres.rows());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const float step = 1 / ++sizes[nearest[i].centre];
    const std::span<float> mean = centres.row(nearest[i].centre);
    std::ranges::transform(mean, points.row(i), mean.begin(),
                           [&](float old, float x) { return old + step * (x - old); });
  }
}

}  // namespace

std::vector<Indices> find_clusters(const Matrix<float>& points, const Indices& rows, std::size_t count,
                                   std::size_t fitted, Random& random) {
  constexpr int kRounds = 8;
  if (rows.empty() || count == 0) return {};
  const Matrix<float> sample = select_rows(points.view(), std::span(rows).first(std::min(fitted, rows.size())));
  Matrix<float> centres = seed_centres(sample, count, random);
  for (int round = 0; round < kRounds; ++round) move_centres(sample, centres);

  const std::vector<Nearest> nearest = nearest_centres(points, rows, centres);
  Indices order = all_indices(rows.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return nearest[i].square; });
  std::vector<Indices> clusters(centres.rows());
  for (const std::size_t i : order) clusters[nearest[i].centre].push_back(rows[i]);
  std::erase(clusters, Indices());
  std::ranges::stable_sort(clusters, std::greater(), [](const Indices& cluster) { return cluster.size(); });
  return clusters;
}

}  // namespace svmtool
