#include "tasks/classes/references.hpp"

#include <numeric>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "base/statistics.hpp"
#include "kernel/gram.hpp"
#include "learning/folds.hpp"
#include "learning/kernel_head.hpp"
#include "learning/memory_plan.hpp"

namespace svmtool {
namespace {

/// For each row, the squared distance to its nearest row that differs from it and is of another unit; 0 if there is
/// none. Relatives lie far nearer than a new sample will, and would make every one of those look novel.
std::vector<float> nearest_neighbour_squares(VectorsView rows, const Indices& units) {
  const Matrix<float> squares = measure_matrix(Measure::SquaredDistance, rows);
  std::vector<float> nearest(rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    for (std::size_t j = 0; j < rows.rows; ++j) {
      const float square = units[j] == units[i] ? 0 : squares(i, j);
      if (square > 0 && (nearest[i] == 0 || square < nearest[i])) nearest[i] = square;
    }
  }
  return nearest;
}

}  // namespace

std::vector<double> References::novelties(VectorsView weighted, std::span<const ClassId> classes) const {
  std::map<ClassId, Indices> members;
  for (std::size_t i = 0; i < classes.size(); ++i) members[classes[i]].push_back(i);
  std::vector<double> found(classes.size());
  for (const auto& [label, rows] : members) {
    const std::size_t first = std::reduce(sizes.begin(), sizes.begin() + label);
    Matrix<float> squares(sizes[label], rows.size());
    measure_rows(Measure::SquaredDistance, VectorsView(samples).row_range(first, sizes[label]),
                 packed_like(samples, select_vectors(weighted, rows)), 0, rows.size(), squares.view());
    std::vector<float> nearest(rows.size(), HUGE_VALF);
    for (std::size_t r = 0; r < squares.rows(); ++r) {
      for (std::size_t i = 0; i < rows.size(); ++i) nearest[i] = std::min(nearest[i], squares(r, i));
    }
    for (std::size_t i = 0; i < rows.size(); ++i)
      found[rows[i]] = std::sqrt(static_cast<double>(nearest[i])) / spacings[label];
  }
  return found;
}

References class_references(const TrainingSet& set, std::uint64_t seed) {
  const std::size_t per_class = references_per_class(set.data.names.size());
  Random random(seed);
  References references;
  Indices rows;
  std::vector<float> all_squares;
  for (const Indices& members : class_members(set.strata, set.data.names.size())) {
    // Images that the network was tuned on huddle together, so only the others show how far a new one lies.
    const auto [tuned, unseen] = set.data.by_tuning(select(set.rows, members));
    Indices chosen = random.sample(select(members, unseen), tuned.empty() ? per_class : per_class / 2);
    const std::size_t telling = chosen.size();
    for (const std::size_t i : random.sample(tuned, per_class - telling)) chosen.push_back(members[i]);
    std::vector<float> squares =
        nearest_neighbour_squares(set.weighted(chosen), select(set.data.related.units, select(set.rows, chosen)));
    squares.resize(telling);
    all_squares.insert(all_squares.end(), squares.begin(), squares.end());
    rows.insert(rows.end(), chosen.begin(), chosen.end());
    references.sizes.push_back(chosen.size());
    references.spacings.push_back(tuned.empty() || telling >= kHandful ? median_nonzero_root(squares) : 0);
  }
  references.samples = set.weighted(rows);
  // A class whose samples are all alike, or nearly all tuned on, has no spacing of its own.
  double usual = median_nonzero_root(all_squares);
  if (usual == 0) usual = data_unit(Measure::SquaredDistance, set.weighted(), seed);
  std::ranges::replace(references.spacings, 0.0, usual);
  return references;
}

}  // namespace svmtool
