#include "learning/fit.hpp"

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "kernel/gram.hpp"
#include "learning/advice.hpp"
#include "learning/folds.hpp"
#include "learning/kernel_head.hpp"
#include "solvers/block_solver.hpp"
#include "solvers/libsvm.hpp"

namespace svmtool {
namespace {

struct Solution {
  std::vector<Machine> machines;  ///< Their `support` names rows of the training set.
  HeldOutScores held_out;
};

Solution solve_with_libsvm(const TrainingSet& set, const ScoredSearch& search, const TrainingOptions& options,
                           const MemoryPlan& plan, bool calibrated, Progress& progress) {
  const bool needs_own_folds = calibrated && set.data.task.needs_close_folds;
  Solution solution{std::vector<Machine>(set.targets->machine_count()),
                    needs_own_folds ? closely_held_out(set, search.chosen(), options) : search.held_out};
  const LibsvmGram gram(gram_matrix(search.chosen().kernel, set.weighted()));
  const auto train_one = [&](std::size_t m) {
    solution.machines[m] = gram.train(set.targets->problem(m, options), search.chosen().cost);
    progress.advance();
  };
  parallel_for(solution.machines.size(), train_one, plan.libsvm_workers());
  return solution;
}

/// The samples to hold out for the calibration: at most a fifth and about 3,000, from classes that keep a sample to
/// learn from. A task that needs close folds gets several hold-outs of a tenth each. With tuned features, the hold-out
/// is the samples that the network never saw.
std::vector<Indices> calibration_hold_outs(const TrainingSet& set, const TrainingOptions& options) {
  constexpr std::size_t kEnoughResiduals = 1900;
  const Task& task = set.data.task;
  const std::size_t parts =
      std::max<std::size_t>(task.needs_close_folds ? kCloseFolds : 5, (set.rows.size() + 2999) / 3000);
  const std::vector<Fold> folds = set.data.is_tuned()
                                      ? std::vector{set.data.by_tuning(set.rows)}
                                      : make_folds(set.data, set.rows, parts, options.split, options.seed);
  if ((task.needs_close_folds || task.fits_thresholds) && folds.front().training.empty())
    throw Error("the training samples are all one group, so none is left to calibrate on", "add more groups");
  if (task.needs_close_folds) {
    std::vector<Indices> hold_outs;
    for (std::size_t count = 0; count < kEnoughResiduals && hold_outs.size() < folds.size();)
      count += hold_outs.emplace_back(folds[(folds.size() / 2 + hold_outs.size()) % folds.size()].held_out).size();
    return hold_outs;
  }
  const Fold& fold = folds[folds.size() / 2];
  const std::vector<std::size_t> left = class_sizes(select(set.strata, fold.training), set.data.stratum_count);
  Indices held_out = fold.held_out;
  std::erase_if(held_out, [&](std::size_t i) { return left[set.strata[i]] == 0; });
  return held_out.empty() ? std::vector<Indices>() : std::vector(1, held_out);
}

/// Solves roughly with the coefficients of `held_out` pinned at 0. Their residuals then give their decision values.
Dual score_hold_out(KernelRows& rows, const Problem& problem, double cost, const Indices& held_out,
                    MatrixView<double> decisions, const Progress& progress) {
  const double rough_tolerance = problem.epsilon ? 0.01 : 0.05;
  Dual dual = Dual::start(problem, cost);
  for (const std::size_t i : held_out) dual.lower[i] = dual.upper[i] = 0;
  solve_by_blocks(rows, dual, progress, rough_tolerance);
  const double bias = dual.bias();
  for (std::size_t h = 0; h < held_out.size(); ++h)
    decisions(h, 0) = problem.targets[held_out[h]] - dual.residuals[held_out[h]] + bias;
  return dual;
}

Solution solve_in_blocks(const TrainingSet& set, const GridPoint& point, const TrainingOptions& options,
                         const MemoryPlan& plan, bool calibrated, Progress& progress) {
  const std::vector<Indices> hold_outs = calibrated ? calibration_hold_outs(set, options) : std::vector<Indices>();
  Indices all;
  for (const Indices& held_out : hold_outs) all.insert(all.end(), held_out.begin(), held_out.end());
  Solution solution{.held_out = {{all.size(), set.targets->score_count()}, select(set.strata, all), all}};
  const auto weighted = [&](std::span<const std::size_t> positions) { return set.weighted(positions); };
  KernelRows rows(point.kernel, {set.rows.size(), weighted}, plan.row_cache_bytes());
  for (std::size_t m = 0; m < set.targets->machine_count(); ++m, progress.advance()) {
    const Problem problem = set.targets->problem(m, options);
    const MatrixView<double> decisions = solution.held_out.scores.view();
    if (const std::optional<Machine> trivial = trivial_machine(problem)) {
      for (std::size_t h = 0; h < all.size(); ++h) decisions(h, m) = trivial->bias;
      solution.machines.push_back(*trivial);
      continue;
    }
    Dual dual = Dual::start(problem, point.cost);
    std::size_t first = 0;
    for (const Indices& held_out : hold_outs) {
      dual = score_hold_out(rows, problem, point.cost, held_out,
                            decisions.row_range(first, held_out.size()).col_range(m, 1), progress);
      first += held_out.size();
    }
    dual.set_cost(problem, point.cost);
    const bool converged = solve_by_blocks(rows, dual, progress);
    solution.machines.push_back(dual.machine(converged));
  }
  set.targets->complete(solution.held_out.scores);
  return solution;
}

/// Returns the rows that some machine uses, and renumbers the machines' support to match.
Indices share_support_vectors(std::size_t samples, std::vector<Machine>& machines) {
  std::vector<bool> used(samples);
  for (const Machine& machine : machines) {
    for (const std::uint32_t row : machine.support) used[row] = true;
  }
  Indices rows;
  std::vector<std::uint32_t> position(samples);
  for (std::size_t row = 0; row < samples; ++row) {
    position[row] = static_cast<std::uint32_t>(rows.size());
    if (used[row]) rows.push_back(row);
  }
  for (Machine& machine : machines) {
    for (std::uint32_t& row : machine.support) row = position[row];
  }
  return rows;
}

TrainingRecord record_of(const TrainingSet& set, const GridPoint& point, const TrainingOptions& options,
                         const MemoryPlan& plan) {
  return {.release = std::string(release()),
          .solver = plan.uses_libsvm() ? "libsvm" : "blocks",
          .cost = point.cost,
          .mix = point.mix,
          .balanced = options.balanced,
          .seed = options.seed,
          .validation_error = point.validation_error,
          .class_sizes = set.targets->sizes(),
          .target_column = set.data.features.target_column};
}

}  // namespace

Fit fit_model(const TrainingSet& set, const ScoredSearch& search, const TrainingOptions& options,
              const MemoryPlan& plan, bool calibrated, Progress& progress, Observer* observer) {
  const GridPoint& point = search.chosen();
  Solution solution = plan.uses_libsvm() ? solve_with_libsvm(set, search, options, plan, calibrated, progress)
                                         : solve_in_blocks(set, point, options, plan, calibrated, progress);
  Vectors support_vectors = set.weighted(share_support_vectors(set.rows.size(), solution.machines));
  Fit fit{.record = record_of(set, point, options, plan)};
  if (const HeldOutScores& held_out = solution.held_out; calibrated && !held_out.samples.empty()) {
    const TargetsPointer targets = set.targets->subset(held_out.samples);
    fit.calibration_samples = held_out.samples.size();
    fit.calibration_error = targets->error(targets->mistakes(held_out.scores), options.balanced);
  }
  if (search.samples == 0) fit.record.validation_error = fit.calibration_error;  // Nothing was searched.
  KernelMachines machines{set.weighting, point.kernel, std::move(support_vectors), std::move(solution.machines)};
  if (observer != nullptr && !machines.converged()) warn_of_unconverged_model(*point.kernel.type, *observer);
  fit.head = set.targets->make_head(std::move(machines), {set, options, calibrated ? &solution.held_out : nullptr,
                                                          fit.record.validation_error, observer});
  return fit;
}

}  // namespace svmtool
