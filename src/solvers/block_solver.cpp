#include "solvers/block_solver.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/indices.hpp"
#include "solvers/smo.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {
namespace {

/// This many samples enter the block in a round. They stay for the next, which keeps the solver from zigzagging.
constexpr std::size_t kNewcomers = 192;
/// A block is solved until its violation is this share of the whole problem's. More accuracy would be wasted.
constexpr double kBlockAccuracy = 0.1;

/// Adds the `count` samples with the highest `direction` x residual among those that can move that way.
void add_worst_violators(const Dual& dual, double direction, std::size_t count, std::vector<bool>& taken,
                         Indices& block) {
  // A heap of the best so far, with the least of them on top.
  std::vector<std::pair<double, std::size_t>> best;
  for (std::size_t i = 0; i < dual.size(); ++i) {
    const double key = direction > 0 ? -dual.rising(i) : dual.falling(i);
    if (best.size() == count && key >= best.front().first) continue;
    if (taken[i] || !(direction > 0 ? dual.can_rise(i) : dual.can_fall(i))) continue;
    best.emplace_back(key, i);
    std::ranges::push_heap(best);
    if (best.size() <= count) continue;
    std::ranges::pop_heap(best);
    best.pop_back();
  }
  std::ranges::sort(best);
  for (const auto& entry : best) {
    taken[entry.second] = true;
    block.push_back(entry.second);
  }
}

/// Solves for the samples of `block` alone, and brings all residuals up to date.
void solve_block(KernelRows& rows, const Indices& block, double tolerance, Dual& dual) {
  Dual part{select(dual.coefficients, block), select(dual.lower, block), select(dual.upper, block),
            select(dual.residuals, block), dual.epsilon};
  const Matrix<float> gram = rows.block(block);
  Smo(gram).improve(part, tolerance, 100 * block.size());

  Indices moved;
  std::vector<double> changes;
  for (std::size_t k = 0; k < block.size(); ++k) {
    double& coefficient = dual.coefficients[block[k]];
    if (part.coefficients[k] == coefficient) continue;
    moved.push_back(block[k]);
    changes.push_back(part.coefficients[k] - coefficient);
    coefficient = part.coefficients[k];
  }
  rows.subtract(moved, changes, dual.residuals);
}

}  // namespace

bool solve_by_blocks(KernelRows& rows, Dual& dual, const Progress& progress, double tolerance) {
  const std::size_t max_rounds = 2000 + dual.size() / 2;
  Indices block;
  for (std::size_t round = 0; round < max_rounds; ++round) {
    progress.poll();
    const double violation = dual.violation();
    if (violation <= tolerance) return true;

    std::vector<bool> taken(dual.size());
    for (const std::size_t sample : block) taken[sample] = true;
    const auto kept = static_cast<std::ptrdiff_t>(block.size());
    add_worst_violators(dual, +1, kNewcomers / 2, taken, block);
    add_worst_violators(dual, -1, kNewcomers / 2, taken, block);
    solve_block(rows, block, std::max(tolerance / 2, kBlockAccuracy * violation), dual);
    block.erase(block.begin(), block.begin() + kept);
  }
  return dual.violation() <= tolerance;
}

}  // namespace svmtool
