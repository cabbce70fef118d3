#include "training/search.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "features/feature_space.hpp"
#include "features/weighting.hpp"
#include "kernel/gram.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/training.hpp"
#include "training/folds.hpp"
#include "training/held_out.hpp"
#include "training/inner_fold.hpp"
#include "training/memory_plan.hpp"
#include "training/scales.hpp"
#include "training/targets.hpp"
#include "training/training_set.hpp"

namespace svmtool {
namespace {

/// The decisions on each of `samples` at one `point`, by `inner_fold(f)` for the fold that holds it out.
template <class GetFold>
HeldOutScores score_held_out(const TrainingSet& set, const Indices& samples, std::span<const Fold> folds,
                             const GetFold& inner_fold, const GridPoint& point, const TrainingOptions& options,
                             std::size_t workers) {
  std::vector<double> path = options.grid.ascending_costs();
  std::erase_if(path, [&](double cost) { return cost > point.cost; });
  HeldOutScores held_out{{samples.size(), set.targets.score_count()}, set.targets.subset(samples).classes, samples};
  const auto score_fold = [&](std::size_t f) {
    const FoldScores scores = inner_fold(f).score(point.kernel, path, options);
    for (std::size_t i = 0; i < folds[f].held_out.size(); ++i)
      std::ranges::copy(scores.by_cost.back().row(i), held_out.scores.row(folds[f].held_out[i]).begin());
  };
  parallel_for(folds.size(), score_fold, workers);
  return held_out;
}

/// The samples and folds that all kernels of one search share.
class GridSearch {
 public:
  GridSearch(const TrainingSet& set, const TrainingOptions& options, const MemoryPlan& plan)
      : set_(set),
        features_(set.weighted()),
        options_(options),
        workers_(plan.search_workers()),
        costs_(options.grid.ascending_costs()),
        sample_(stratified_sample(set.labels, set.data.class_count(), plan.search_samples(), options.seed)),
        targets_(set.targets.subset(sample_)),
        folds_(make_search_folds(set.data, select(set.rows, sample_), kInnerFolds, options.split, options.seed)) {
    if (folds_.size() < 2) {
      throw Error("the training samples are all one group, so none is left to choose the parameters on",
                  "add more groups, or leave out the group column; copies count as one group");
    }
  }

  Search run(const KernelType& type, Progress& progress) {
    use_measure(type.measure);
    const std::vector<Kernel> kernels = options_.grid.candidates(type, unit_);
    require_moderate_values(kernels, features_, set_.data.features);

    // Point c * kernels + k has the c-th cost and the k-th kernel.
    std::vector<std::vector<Mistakes>> mistakes(costs_.size() * kernels.size(), std::vector<Mistakes>(folds_.size()));
    Matrix<char> converged(mistakes.size(), folds_.size());
    const auto score_one = [&](std::size_t task) {
      const std::size_t k = task / folds_.size();
      const std::size_t f = task % folds_.size();
      const FoldScores scores = inner_folds_[f].score(kernels[k], costs_, options_);
      const Targets held_out = targets_.subset(folds_[f].held_out);
      for (std::size_t c = 0; c < costs_.size(); ++c) {
        converged(c * kernels.size() + k, f) = scores.converged[c] ? 1 : 0;
        mistakes[c * kernels.size() + k][f] = held_out.mistakes(scores.by_cost[c]);
      }
      progress.advance(f == 0 ? 1 + kInnerFolds - folds_.size() : 1);
    };
    parallel_for(kernels.size() * folds_.size(), score_one, workers_);

    Search search{.samples = sample_.size()};
    for (std::size_t p = 0; p < mistakes.size(); ++p) {
      search.points.push_back({kernels[p % kernels.size()], costs_[p / kernels.size()],
                               targets_.error(sum_of(mistakes[p]), options_.balanced),
                               std::ranges::count(converged.row(p), 0) == 0, set_.mix});
    }
    search.best = std::ranges::min_element(search.points, {}, &GridPoint::validation_error) - search.points.begin();
    return search;
  }

  /// Solving again for one point is cheaper than keeping the decisions of all.
  [[nodiscard]] HeldOutScores held_out_scores(const GridPoint& point) const {
    const auto inner_fold = [&](std::size_t f) -> const InnerFold& { return inner_folds_[f]; };
    return score_held_out(set_, sample_, folds_, inner_fold, point, options_, workers_);
  }

 private:
  static Mistakes sum_of(std::span<const Mistakes> folds) {
    Mistakes sum(folds.front().size());
    for (const Mistakes& fold : folds) std::ranges::transform(sum, fold, sum.begin(), std::plus());
    return sum;
  }

  /// Kernels with the same measure follow each other, so the distances are computed once for all of them.
  void use_measure(Measure measure) {
    if (measure_ == measure) return;
    measure_ = measure;
    inner_folds_.clear();
    unit_ = data_unit(measure, features_, options_.seed);
    const Matrix<float> measures = measure_matrix(measure, select_vectors(features_, sample_));
    for (const Fold& fold : folds_) inner_folds_.emplace_back(fold, measures, targets_);
  }

  const TrainingSet& set_;
  Vectors features_;
  const TrainingOptions& options_;
  std::size_t workers_;
  std::vector<double> costs_;
  Indices sample_;
  Targets targets_;
  std::vector<Fold> folds_;
  std::optional<Measure> measure_;
  double unit_ = 1;
  std::vector<InnerFold> inner_folds_;
};

}  // namespace

std::size_t search_steps(const KernelGrid& grid) {
  std::size_t steps = 0;
  for (const KernelType* type : grid.types) steps += grid.candidates(*type, 1).size() * kInnerFolds;
  return steps;
}

std::vector<ScoredSearch> search_parameters(const TrainingSet& set, const TrainingOptions& options,
                                            const MemoryPlan& plan, bool keep_held_out, Progress& progress) {
  GridSearch grid_search(set, options, plan);
  const std::vector<const KernelType*>& types = options.grid.types;
  Indices order = all_indices(types.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t t) { return types[t]->measure; });
  std::vector<ScoredSearch> searches(types.size());
  for (const std::size_t t : order) {
    searches[t] = {grid_search.run(*types[t], progress)};
    if (keep_held_out && set.targets.task != Task::Regression)
      searches[t].held_out = grid_search.held_out_scores(searches[t].chosen());
  }
  return searches;
}

HeldOutScores closely_held_out(const TrainingSet& set, const GridPoint& point, TrainingOptions options) {
  constexpr std::size_t kWorkers = 2;  // Their matrices take less than the one for libsvm that follows.
  options.solver = Solver::Fast;
  const std::vector<Fold> folds = make_folds(set.data, set.rows, kCloseFolds, options.split, options.seed);
  const Matrix<float> measures = measure_matrix(point.kernel.type->measure, set.weighted());
  const auto inner_fold = [&](std::size_t f) { return InnerFold(folds[f], measures, set.targets); };
  return score_held_out(set, all_indices(set.rows.size()), folds, inner_fold, point, options, kWorkers);
}

std::size_t mix_steps(const FeatureSpace& space, const TrainingOptions& options) {
  return is_mixed(space) && options.mixes.size() > 1 ? options.mixes.size() * kInnerFolds : 0;
}

double choose_mix(const LabelledData& data, const Indices& rows, const Subspace& part, const TrainingOptions& options,
                  const MemoryPlan& plan, Progress& progress) {
  if (mix_steps(part.space, options) == 0) return options.mixes.front();
  TrainingOptions probe = options;
  probe.grid = {.given = {{Parameter::Beta, {1.5}}}};
  std::vector<double> errors;
  std::size_t samples = 0;
  for (const double mix : options.mixes) {
    const TrainingSet set(data, rows, part, mix, options.standardize);
    const ScoredSearch search = search_parameters(set, probe, plan, /*keep_held_out=*/false, progress).front();
    errors.push_back(search.chosen().validation_error);
    samples = search.samples;
  }
  const auto least = std::ranges::min_element(errors);
  const bool clear =
      errors.front() - *least > standard_error(data.targets.task, (errors.front() + *least) / 2, samples);
  return options.mixes[clear ? least - errors.begin() : 0];
}

}  // namespace svmtool
