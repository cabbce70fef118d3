#include "learning/search.hpp"

#include <numeric>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "kernel/gram.hpp"
#include "learning/column_scaling.hpp"
#include "learning/inner_fold.hpp"
#include "learning/scales.hpp"

namespace svmtool {
namespace {

/// Makes the inner folds of some `samples` of a training set. They share one matrix of measures, unless the weighting
/// has seen the targets. It is then fitted anew in each fold, or the held-out samples would look easier than they are.
class InnerFoldMaker {
 public:
  /// `features` are those of all of `set`, weighted. `set` must outlive the maker.
  InnerFoldMaker(const TrainingSet& set, const Vectors& features, const Indices& samples, Measure measure)
      : set_(set), rows_(select(set.rows, samples)), targets_(set.targets->subset(samples)), measure_(measure) {
    if (set.scaling == ColumnScaling::ByRelevance) return;
    shared_ = samples.size() == features.rows() ? measure_matrix(measure, features)
                                                : measure_matrix(measure, select_vectors(features, samples));
  }

  InnerFold operator()(const Fold& fold) const {
    if (shared_) return {fold, *shared_, *targets_};
    const TrainingSet own(set_.data, select(rows_, fold.training), set_.part, set_.mix.value_or(kUsualMix),
                          set_.scaling);
    return {fold, measure_matrix(measure_, own.weighting.apply(set_.data.features.vectors, rows_, set_.part)),
            *targets_};
  }

 private:
  const TrainingSet& set_;
  Indices rows_;
  TargetsPointer targets_;
  Measure measure_;
  std::optional<Matrix<float>> shared_;
};

/// The decisions on the held-out ones of `samples` at one `point`, by `inner_fold(f)` for the fold that holds it out.
template <class GetFold>
HeldOutScores score_held_out(const TrainingSet& set, const Indices& samples, std::span<const Fold> folds,
                             const GetFold& inner_fold, const GridPoint& point, const TrainingOptions& options,
                             std::size_t workers) {
  std::vector<double> path = ascending_costs(options.grid);
  std::erase_if(path, [&](double cost) { return cost > point.cost; });
  const Indices tested = set.data.by_tuning(select(set.rows, samples)).held_out;
  const Indices positions = select(samples, tested);
  HeldOutScores held_out{{tested.size(), set.targets->score_count()}, select(set.strata, positions), positions};
  const auto score_fold = [&](std::size_t f) {
    const FoldScores scores = inner_fold(f).score(point.kernel, path, options);
    for (std::size_t i = 0; i < folds[f].held_out.size(); ++i) {
      const std::size_t row = std::ranges::lower_bound(tested, folds[f].held_out[i]) - tested.begin();
      std::ranges::copy(scores.by_cost.back().row(i), held_out.scores.row(row).begin());
    }
  };
  parallel_for(folds.size(), score_fold, workers);
  return held_out;
}

/// About `limit` positions in `set`. Of tuned features, the few samples that can be held out come first.
Indices search_sample(const TrainingSet& set, std::size_t limit, std::uint64_t seed) {
  const std::size_t strata = set.data.stratum_count;
  if (!set.data.is_tuned() || set.rows.size() <= limit) return stratified_sample(set.strata, strata, limit, seed);
  const auto [tuned, unseen] = set.data.by_tuning(set.rows);
  Indices sample = Random(seed).sample(unseen, limit / 2);
  const Indices others =
      select(tuned, stratified_sample(select(set.strata, tuned), strata, limit - sample.size(), seed));
  sample.insert(sample.end(), others.begin(), others.end());
  std::ranges::sort(sample);
  return sample;
}

/// The samples and folds that all kernels of one search share.
class GridSearch {
 public:
  GridSearch(const TrainingSet& set, const TrainingOptions& options, const MemoryPlan& plan)
      : set_(set),
        features_(set.weighted()),
        options_(options),
        workers_(plan.search_workers()),
        costs_(ascending_costs(options.grid)),
        sample_(search_sample(set, plan.search_samples(), options.seed)),
        targets_(set.targets->subset(sample_)),
        folds_(make_search_folds(set.data, select(set.rows, sample_), kInnerFolds, options.split, options.seed)) {
    if (folds_.size() < 2) {
      throw Error("the training samples are all one group, so none is left to choose the parameters on",
                  "add more groups; or, if the samples are not related, use `group_column` none or `independent`");
    }
  }

  Search run(const KernelType& type, Progress& progress) {
    use_measure(type.measure);
    const std::vector<Kernel> kernels = candidate_kernels(options_.grid, type, unit_);
    require_moderate_values(kernels, features_, set_.data.features);

    // Point c * kernels + k has the c-th cost and the k-th kernel.
    std::vector<std::vector<Mistakes>> mistakes(costs_.size() * kernels.size(), std::vector<Mistakes>(folds_.size()));
    Matrix<char> converged(mistakes.size(), folds_.size());
    Matrix<double> losses(mistakes.size(), folds_.size());
    const auto score_one = [&](std::size_t job) {
      const std::size_t k = job / folds_.size();
      const std::size_t f = job % folds_.size();
      const FoldScores scores = inner_folds_[f].score(kernels[k], costs_, options_);
      const TargetsPointer held_out = targets_->subset(folds_[f].held_out);
      for (std::size_t c = 0; c < costs_.size(); ++c) {
        converged(c * kernels.size() + k, f) = scores.converged[c] ? 1 : 0;
        mistakes[c * kernels.size() + k][f] = held_out->mistakes(scores.by_cost[c]);
        losses(c * kernels.size() + k, f) = held_out->margin_loss(scores.by_cost[c], options_.balanced);
      }
      progress.advance(f == 0 ? 1 + kInnerFolds - folds_.size() : 1);
    };
    parallel_for(kernels.size() * folds_.size(), score_one, workers_);

    const Indices tested = set_.data.by_tuning(select(set_.rows, sample_)).held_out;
    const TargetsPointer tested_targets = targets_->subset(tested);
    Search search{.samples = tested.size()};
    for (std::size_t p = 0; p < mistakes.size(); ++p) {
      const double loss = std::accumulate(losses.row(p).begin(), losses.row(p).end(), 0.0);
      search.points.push_back({kernels[p % kernels.size()], costs_[p / kernels.size()],
                               tested_targets->error(sum_of(mistakes[p]), options_.balanced),
                               std::ranges::count(converged.row(p), 0) == 0, set_.mix, set_.scaling,
                               loss / static_cast<double>(tested.size())});
    }
    search.best = best_point(search.points, set_.data.task, search.samples, set_.data.is_tuned());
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
    const InnerFoldMaker make_inner_fold(set_, features_, sample_, measure);
    for (const Fold& fold : folds_) inner_folds_.push_back(make_inner_fold(fold));
  }

  const TrainingSet& set_;
  Vectors features_;
  const TrainingOptions& options_;
  std::size_t workers_;
  std::vector<double> costs_;
  Indices sample_;
  TargetsPointer targets_;
  std::vector<Fold> folds_;
  std::optional<Measure> measure_;
  double unit_ = 1;
  std::vector<InnerFold> inner_folds_;
};

/// Tries each of `count` weightings by a quick search. Returns 0 unless another does clearly better than that one.
std::size_t best_weighting(std::size_t count, const std::function<TrainingSet(std::size_t)>& weighted_set,
                           const TrainingOptions& options, const MemoryPlan& plan, Progress& progress) {
  std::vector<GridPoint> points;
  std::size_t best = 0;
  for (std::size_t w = 0; w < count; ++w) {
    const TrainingSet set = weighted_set(w);
    const Search search = quick_search(set, options, plan, progress);
    points.push_back(search.chosen());
    // Related samples, such as the pixels of one region, are right or wrong together.
    const Indices units = select(set.data.related.units, set.rows);
    const std::size_t independent = std::min(search.samples, first_of_each(units).size());
    if (does_clearly_better(points[w], points.front(), set.data.task, independent) &&
        does_better(points[w], points[best]))
      best = w;
  }
  return best;
}

bool searches_mix(const FeatureSpace& space, const TrainingOptions& options) {
  return is_mixed(space) && options.mixes.size() > 1;
}

}  // namespace

std::size_t search_steps(const KernelGrid& grid) {
  std::size_t steps = 0;
  for (const KernelType* type : grid.types) steps += candidate_kernels(grid, *type, 1).size() * kInnerFolds;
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
    if (keep_held_out && !set.data.task.needs_close_folds)
      searches[t].held_out = grid_search.held_out_scores(searches[t].chosen());
  }
  return searches;
}

Search quick_search(const TrainingSet& set, TrainingOptions options, const MemoryPlan& plan, Progress& progress) {
  options.grid = {.given = {{Parameter::Beta, {1.5}}}};
  return GridSearch(set, options, plan).run(*options.grid.types.front(), progress);
}

HeldOutScores closely_held_out(const TrainingSet& set, const GridPoint& point, TrainingOptions options) {
  constexpr std::size_t kWorkers = 2;  // Their matrices take less than the one for libsvm that follows.
  options.solver = Solver::Fast;
  const std::vector<Fold> folds = make_folds(set.data, set.rows, kCloseFolds, options.split, options.seed);
  const Indices all = all_indices(set.rows.size());
  const InnerFoldMaker make_inner_fold(set, set.weighted(), all, point.kernel.type->measure);
  const auto inner_fold = [&](std::size_t f) { return make_inner_fold(folds[f]); };
  return score_held_out(set, all, folds, inner_fold, point, options, kWorkers);
}

std::size_t weighting_steps(const FeatureSpace& space, const TrainingOptions& options) {
  return ((searches_scaling(space, options) ? 2 : 0) + (searches_mix(space, options) ? options.mixes.size() : 0)) *
         kInnerFolds;
}

TrainingSet best_weighted_set(const LabelledData& data, const Indices& rows, const Subspace& part,
                              const TrainingOptions& options, const MemoryPlan& plan, Progress& progress) {
  double mix = options.mixes.front();
  ColumnScaling scaling = usual_scaling(options);
  if (searches_scaling(part.space, options)) {
    const std::optional<ColumnScaling> rival = rival_scaling(data.features, rows, part.space, options.grid);
    const auto scaled = [&](std::size_t w) { return TrainingSet(data, rows, part, mix, w == 0 ? scaling : *rival); };
    if (!rival) {
      progress.advance(2 * kInnerFolds);
    } else if (best_weighting(2, scaled, options, plan, progress) == 1) {
      scaling = *rival;
    }
  }
  if (searches_mix(part.space, options)) {
    const auto mixed = [&](std::size_t w) { return TrainingSet(data, rows, part, options.mixes[w], scaling); };
    mix = options.mixes[best_weighting(options.mixes.size(), mixed, options, plan, progress)];
  }
  return {data, rows, part, mix, scaling};
}

}  // namespace svmtool
