#include <iterator>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "evaluation/curve.hpp"
#include "evaluation/folds.hpp"
#include "learning/advice.hpp"
#include "learning/fit.hpp"
#include "learning/folds.hpp"
#include "learning/insight.hpp"
#include "learning/threshold.hpp"
#include "tasks/table.hpp"
#include "tuning/chosen_features.hpp"

namespace svmtool {
namespace {

/// The folds of all repeats, one after the other.
std::vector<Fold> outer_folds(const LabelledData& data, const CvOptions& options) {
  constexpr std::uint64_t kRepeatStride = 0x9E3779B97F4A7C15;  // Keeps the repeats of nearby seeds apart.
  std::vector<Fold> all;
  for (std::size_t repeat = 0; repeat < options.repeats; ++repeat) {
    const std::vector<Fold> folds =
        make_folds(data, data.rows, options.folds, options.training.split,
                   options.training.seed + repeat * kRepeatStride, share(repeat, options.repeats));
    if (folds.size() < options.folds) {
      throw Error(fmt::format("the groups fill only {} of {} folds; related samples count as one group", folds.size(),
                              options.folds),
                  "add more groups; or, if the images are separate shots that only look alike, use `independent`",
                  {folds.size() > 1 ? Diagnosis::TooManyFolds : Diagnosis::Other, std::to_string(folds.size())});
    }
    for (const Fold& fold : folds) all.push_back({select(data.rows, fold.training), select(data.rows, fold.held_out)});
  }
  return all;
}

/// What one kernel made of one outer fold.
struct FoldRun {
  FoldResult result;
  std::vector<Outcome> outcomes{};
  Alarm alarm{};
};

/// Returns a run for each kernel type. `extractor` measures the features, if a page may need that.
std::vector<FoldRun> run_fold(const ChosenFeatures& features, const std::optional<VectorExtractor>& extractor,
                              const Fold& fold, const CvOptions& options, const MemoryPlan& plan, Progress& progress) {
  const LabelledData& data = features.data();
  const Subspace& part = features.part();
  const bool calibrated = options.calibrated || answers_need_calibration(data.task, options.training);
  const TrainingSet set = best_weighted_set(data, fold.training, part, options.training, plan, progress);
  const std::vector<Indices> halves = options.curve ? halvings(set, options.training) : std::vector<Indices>();
  std::vector<FoldRun> runs;
  for (ScoredSearch& search :
       search_parameters(set, options.training, plan, calibrated && plan.uses_libsvm(), progress)) {
    const HeadPointer fitted = fit_model(set, search, options.training, plan, calibrated, progress).head;
    const auto& head = dynamic_cast<const KernelHead&>(*fitted);
    search.held_out = {};
    FoldRun run{
        {static_cast<const Search&>(search), 0, head.converged(), part.space.name, features.tuning(), set.rows.size()},
        head.outcomes(data.features, fold.held_out, part),
        head.alarm.value_or(Alarm())};
    if (options.calibrated) data.task.add_insights(set, run.outcomes);
    if (extractor) add_slopes(head, data.features, part, *extractor, run.outcomes);
    for (const Indices& rows : halves) {
      try {
        run.result.halved.emplace_back(
            rows.size(), answers_from_part(set, rows, search.chosen(), fold.held_out, options.training, plan));
      } catch (const Error&) {
        break;  // So few samples cannot be calibrated, and the curve ends here.
      }
    }
    run.result.test_error = data.task.error(run.outcomes);
    runs.push_back(std::move(run));
  }
  return runs;
}

/// The points that all folds of `trial` have, from few samples to the whole training part, whose error is `test_error`.
std::vector<CurvePoint> learning_curve(const CvTrial& trial, double test_error) {
  const Task& task = *trial.task;
  const std::size_t count = trial.folds.size();
  const auto length = [](const FoldResult& fold) { return fold.halved.size(); };
  std::vector<CurvePoint> curve(length(*std::ranges::min_element(trial.folds, {}, length)) + 1);
  for (std::size_t h = 0; h + 1 < curve.size(); ++h) {
    CurvePoint& point = curve[curve.size() - 2 - h];
    std::vector<Outcome> pooled;
    for (const FoldResult& fold : trial.folds) {
      const auto& [samples, outcomes] = fold.halved[h];
      point.samples += samples;
      point.error += task.error(outcomes) / static_cast<double>(count);
      if (task.pools_folds) pooled.insert(pooled.end(), outcomes.begin(), outcomes.end());
    }
    if (task.pools_folds) point.error = task.error(pooled);
  }
  curve.back().error = test_error;
  for (const FoldResult& fold : trial.folds) curve.back().samples += fold.samples;
  for (CurvePoint& point : curve) point.samples = (point.samples + count / 2) / count;
  return curve;
}

CvRow summarise(const std::string& features, const CvTrial& trial, Observer& observer) {
  std::vector<double> validation_errors;
  std::vector<double> test_errors;
  std::vector<const Search*> searches;
  for (const FoldResult& fold : trial.folds) {
    validation_errors.push_back(fold.search.chosen().validation_error);
    test_errors.push_back(fold.test_error);
    searches.push_back(&fold.search);
  }
  const Task& task = *trial.task;
  warn_about_searches(searches, task, observer);
  if (!std::ranges::all_of(trial.folds, &FoldResult::converged)) warn_of_unconverged_model(trial.kernel(), observer);
  const auto [validation, validation_deviation] = mean_and_deviation(validation_errors);
  const auto [test, test_deviation] = mean_and_deviation(test_errors);
  return {features,
          std::string(trial.kernel().name),
          {validation, validation_deviation},
          {task.pools_folds ? task.error(trial.outcomes) : test, test_deviation},
          task.metrics(trial)};
}

/// The row with the least validation error; of several, that with the least margin loss at the chosen points.
std::size_t best_row(const CvResult& result) {
  std::vector<GridPoint> means;
  for (const CvTrial& trial : result.folds->rows) {
    GridPoint mean{.validation_error = result.rows[means.size()].validation_error.mean};
    for (const FoldResult& fold : trial.folds)
      mean.margin_loss += fold.search.chosen().margin_loss / static_cast<double>(trial.folds.size());
    means.push_back(mean);
  }
  return std::ranges::min_element(means, does_better) - means.begin();
}

/// Runs every fold of every one of `parts`, as many at once as the memory allows.
CvFolds run_folds(const LabelledData& data, std::span<const Subspace> parts, std::span<const Fold> folds,
                  const CvOptions& options, Observer& observer) {
  const TrainingOptions& training = options.training;
  const std::size_t kernels = training.grid.types.size();
  const std::optional<ClassId> positive =
      training.positive ? std::optional(positive_class(data.names, *training.positive)) : std::nullopt;
  CvFolds found{std::vector(parts.size() * kernels, CvTrial{{&data.task, data.names, {}, positive, training.balanced}}),
                data.related.summary, data.related.units};
  std::vector<std::vector<FoldRun>> runs(parts.size() * folds.size());
  // Tuning keeps all threads busy by itself.
  std::size_t workers = may_tune(parts) ? 1 : std::min(runs.size(), thread_count());
  FeatureBudget budget = cv_budget(options);
  budget.held =
      data.task.outcome_bytes_per_class * found.rows.size() * options.repeats * data.size() * data.names.size();
  std::vector<MemoryPlan> plans;
  for (const Fold& fold : folds) {
    const MemoryPlan& plan = plans.emplace_back(data.features, fold.training.size(), training, budget);
    workers = std::min(workers, plan.concurrent_runs());
    found.by_blocks = found.by_blocks || !plan.uses_libsvm();
    found.sampled_search = found.sampled_search || plan.search_samples() < fold.training.size();
  }

  std::size_t steps = runs.size() * (search_steps(training.grid) + kernels * data.targets->machine_count());
  for (const Subspace& part : parts) steps += folds.size() * weighting_steps(part.space, training);
  Progress progress(observer, "cross-validating", steps);
  // The folds of a frozen network share one extractor, so that a page loads the network once.
  std::map<std::string, VectorExtractor> frozen;
  std::mutex mutex;
  const auto extractor_of = [&](const ChosenFeatures& features) -> std::optional<VectorExtractor> {
    const FeatureSpace& space = features.part().space;
    if (!options.calibrated || !space.has_network()) return std::nullopt;
    const std::scoped_lock lock(mutex);
    return features.tuning() ? VectorExtractor(space) : frozen.try_emplace(space.name, space).first->second;
  };
  const auto run_one = [&](std::size_t run) {
    const std::size_t f = run % folds.size();
    const Subspace& part = parts[run / folds.size()];
    const MemoryPlan plan = plans[f].shared_by(workers);
    if (may_tune({&part, 1})) observer.note(fmt::format("{}, fold {} of {}", part.space.name, f + 1, folds.size()));
    const ChosenFeatures features(data, folds[f].training, part, training, plan, observer);
    progress.advance(weighting_steps(part.space, training) - weighting_steps(features.part().space, training));
    runs[run] = run_fold(features, extractor_of(features), folds[f], options, plan, progress);
  };
  parallel_for(runs.size(), run_one, workers);

  const auto held_out = [](const std::vector<FoldRun>& of_fold) { return of_fold.front().alarm.held_out; };
  warn_of_few_positives(std::ranges::min_element(runs, {}, held_out)->front().alarm, observer);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    std::size_t row = run / folds.size() * kernels;
    for (FoldRun& fold : std::exchange(runs[run], {})) {
      CvTrial& trial = found.rows[row++];
      std::ranges::move(fold.outcomes, std::back_inserter(trial.outcomes));
      trial.fold_ends.push_back(trial.outcomes.size());
      trial.folds.push_back(std::move(fold.result));
    }
  }
  return found;
}

}  // namespace

void CvOptions::validate() const {
  training.validate();
  if (folds < 2) throw UsageError(fmt::format("`folds` must be at least 2, not {}", folds));
  if (repeats < 1) throw UsageError("`repeats` must be at least 1");
}

FeatureBudget cv_budget(const CvOptions& options) {
  const std::size_t rows =
      options.training.grid.types.size() * std::max<std::size_t>(1, options.training.feature_sets.size());
  return {.bytes = options.training.memory,
          .work = [rows, repeats = options.repeats, training = search_budget(options.training)](const DataSize& size) {
            // The report comes when the training is over.
            return std::max(training.work(size),
                            size.bytes + rows * report_bytes(repeats * size.samples, size.classes));
          }};
}

CvResult cross_validate(const Features& data, const CvOptions& options, Observer& observer) {
  options.validate();
  const LabelledData labelled(data, choose_task(options.training.task, data.samples), options.training.split);
  CvResult result{options, labelled.names};
  if (const std::size_t groups = labelled.related.summary.groups;
      data.has_regions() && groups < options.folds && groups >= 2) {
    observer.warning({fmt::format("there are only {0} separate regions, and so only {0} folds", groups)});
    result.options.folds = groups;
  }
  const std::vector<Subspace> parts = select_subspaces(data.space, options.training.feature_sets);
  if (options.curve && may_tune(parts))
    throw UsageError("`curve` would have to tune the network anew for each of its points", "use `features` deep");
  CvOptions adapted = result.options;
  adapted.training = prepare_training(labelled, parts, options.training, adapted.folds, observer);
  CvFolds folds = run_folds(labelled, parts, outer_folds(labelled, adapted), adapted, observer);
  for (CvTrial& trial : folds.rows) {
    const Subspace& part = parts[result.rows.size() / adapted.training.grid.types.size()];
    CvRow& row = result.rows.emplace_back(summarise(part.space.name, trial, observer));
    if (options.curve) row.curve = learning_curve(trial, row.test_error.mean);
    for (FoldResult& fold : trial.folds) fold.halved.clear();  // The report needs that memory.
  }
  result.folds = std::make_shared<const CvFolds>(std::move(folds));
  result.best = best_row(result);
  labelled.task.warn(data, result.folds->rows[result.best], observer);
  result.verdict = compare_rows(result, labelled);
  return result;
}

}  // namespace svmtool
