#include "solvers/cost_path.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "solvers/row_sums.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kMaxSteps = 400'000;
constexpr double kRelativeTolerance = 0.005;
constexpr double kShareWorthScaling = 0.2;
/// Rounding errors pile up in the solver's residuals, so exact ones replace them after this many steps.
constexpr std::size_t kStepsBetweenChecks = 4'000;

}  // namespace

CostPath::CostPath(MatrixView<const float> gram, const Problem& problem)
    : gram_(gram), problem_(problem), smo_(gram), dual_(Dual::start(problem, 0)), negated_outputs_(gram.cols) {}

bool CostPath::advance_to(double cost) {
  bool limited = cost_ == 0 || !converged_;
  for (std::size_t i = 0; i < dual_.size() && !limited; ++i) limited = dual_.at_cost(i);
  if (!limited) return true;  // No alpha is held back by C, so a larger C changes nothing.

  // The tolerance follows the spread of the last solution's decision values, which a larger C only widens.
  const auto [least, greatest] = std::ranges::minmax(std::span(negated_outputs_).first(dual_.size()));
  tolerance_ = std::max(kTolerance, kRelativeTolerance * std::min(greatest - least, 2.0));
  warm_start(cost);
  converged_ = false;
  for (std::size_t steps = 0; steps < kMaxSteps && !converged_;) {
    // The tighter tolerance leaves room for rounding errors. A check counts as steps too, so a stalled run ends.
    steps += smo_.improve(dual_, 0.95 * tolerance_, kStepsBetweenChecks) + kStepsBetweenChecks / 10;
    recompute_residuals();
    converged_ = dual_.violation() <= tolerance_;
  }
  bias_ = dual_.bias();
  return converged_;
}

/// Makes the warm start for `cost`. Scaling c with C keeps the bounded samples on their bound, which is the better
/// start while they carry much of the weight. Otherwise c stays as it is, which suits the free samples.
void CostPath::warm_start(double cost) {
  double total = 0;
  double limited = 0;
  for (std::size_t i = 0; i < dual_.size(); ++i) {
    total += std::abs(dual_.coefficients[i]);
    limited += dual_.at_cost(i) ? std::abs(dual_.coefficients[i]) : 0;
  }
  const bool scale = limited > kShareWorthScaling * total;
  const double ratio = scale ? cost / cost_ : 1;
  dual_.set_cost(problem_, cost);
  cost_ = cost;
  if (!scale) return;
  for (std::size_t i = 0; i < dual_.size(); ++i) {
    const double bound = dual_.coefficients[i] > 0 ? dual_.upper[i] : dual_.lower[i];
    const double scaled = dual_.coefficients[i] * ratio;
    dual_.coefficients[i] = std::abs(scaled) > (1 - 1e-14) * std::abs(bound) ? bound : scaled;
    dual_.residuals[i] = problem_.targets[i] + ratio * negated_outputs_[i];
  }
}

void CostPath::recompute_residuals() {
  std::vector<const float*> rows(dual_.size());
  std::vector<double> weights(dual_.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < dual_.size(); ++i) {
    rows[count] = &gram_(i, 0);
    weights[count] = dual_.coefficients[i];
    count += dual_.coefficients[i] != 0 ? 1 : 0;
  }
  rows.resize(count);
  std::ranges::fill(negated_outputs_, 0);
  subtract_rows(rows, weights, 0, gram_.cols, negated_outputs_.data());
  for (std::size_t i = 0; i < dual_.size(); ++i) dual_.residuals[i] = problem_.targets[i] + negated_outputs_[i];
}

}  // namespace svmtool
