#include <fmt/format.h>

#include "kernel/gram.hpp"
#include "learning/advice.hpp"
#include "learning/column_scaling.hpp"
#include "learning/fit.hpp"
#include "learning/scales.hpp"
#include "learning/threshold.hpp"
#include "tasks/table.hpp"
#include "tuning/chosen_features.hpp"

namespace svmtool {
namespace {

struct Choice {
  std::shared_ptr<const ChosenFeatures> features;
  ScoredSearch search{};
};

Choice search_all(const LabelledData& data, std::span<const Subspace> parts, const TrainingOptions& options,
                  const MemoryPlan& plan, Trained::Summary& summary, Observer& observer) {
  Choice best;
  for (const Subspace& asked : parts) {
    const auto features = std::make_shared<const ChosenFeatures>(data, data.rows, asked, options, plan, observer);
    const Subspace& part = features->part();
    Progress progress(observer, "searching", weighting_steps(part.space, options) + search_steps(options.grid));
    const TrainingSet set = best_weighted_set(features->data(), data.rows, part, options, plan, progress);
    for (ScoredSearch& search : search_parameters(set, options, plan, /*keep_held_out=*/plan.uses_libsvm(), progress)) {
      summary.candidates.emplace_back(part.space.name, search.chosen());
      if (best.search.points.empty() || does_better(search.chosen(), best.search.chosen()))
        best = {features, std::move(search)};
    }
  }
  summary.search_samples = best.search.samples;
  warn_about_searches(std::array<const Search*, 1>{&best.search}, data.task, observer);
  return best;
}

/// Stands in for the search of a grid that has one point.
Search only_point(const TrainingSet& set, const TrainingOptions& options) {
  const KernelType& type = *options.grid.types.front();
  const Vectors features = set.weighted();
  const std::vector<Kernel> kernels =
      candidate_kernels(options.grid, type, data_unit(type.measure, features, options.seed));
  require_moderate_values(kernels, features, set.data.features);
  return {.points = {{kernels.front(), options.grid.costs.front(), 0, true, set.mix, set.scaling}}};
}

/// A limit that was lowered to weed the training data should not refuse images later.
FeatureSpace model_space(FeatureSpace space) {
  if (!space.extractor) return space;
  ExtractorSettings settings = *space.extractor;
  settings.decode.max_pixels = std::max(settings.decode.max_pixels, kDefaultMaxPixels);
  set_extractor(space, settings);
  return space;
}

}  // namespace

void TrainingOptions::validate() const {
  grid.validate();
  if (mixes.empty()) throw UsageError("`mix` needs a value");
  for (const double mix : mixes) require_valid_mix(mix);
  if (epsilon && !(*epsilon >= 0 && *epsilon <= 1))
    throw UsageError("`epsilon` must be from 0 to 1 standard deviation");
  if (tuning.epochs && (*tuning.epochs < 1 || *tuning.epochs > kMostEpochs))
    throw UsageError(fmt::format("`epochs` must be from 1 to {}", kMostEpochs));
  if (miss_rate) require_valid_rate("miss_rate", *miss_rate);
  if (miss_rate && !positive) throw UsageError("`miss_rate` needs `positive`, the class that must not be missed");
}

Trained train(const Features& data, const TrainingOptions& options, Observer& observer) {
  options.validate();
  const LabelledData labelled(data, choose_task(options.task, data.samples), options.split);
  const std::vector<Subspace> parts = select_subspaces(data.space, options.feature_sets);
  if (parts.size() > 1 && may_tune(parts)) {
    throw UsageError(
        "training cannot choose between auto or tuned and other features, since their errors are measured on different "
        "images",
        "give `features` auto alone, or compare the sets by cross-validation");
  }
  const TrainingOptions adapted = prepare_training(labelled, parts, options, 0, observer);
  const bool chooses_weighting = weighting_steps(parts.front().space, adapted) > 0;
  const MemoryPlan plan(data, labelled.rows.size(), adapted,
                        chooses_weighting ? search_budget(adapted) : training_budget(adapted));

  // With libsvm, even a grid of one point is cross-validated, for the decisions that the calibration needs.
  const bool one_point = parts.size() * search_steps(adapted.grid) * adapted.grid.costs.size() == kInnerFolds;
  const bool searches = plan.uses_libsvm() || !one_point || chooses_weighting || may_tune(parts);
  Trained::Summary summary{.grouping = labelled.related.summary};
  Choice choice = searches ? search_all(labelled, parts, adapted, plan, summary, observer)
                           : Choice{std::make_shared<const ChosenFeatures>(labelled, labelled.rows, parts.front(),
                                                                           adapted, plan, observer)};
  const double mix = searches ? choice.search.chosen().mix.value_or(kUsualMix) : options.mixes.front();
  const ColumnScaling scaling = searches ? choice.search.chosen().scaling : usual_scaling(options);
  const TrainingSet set(choice.features->data(), labelled.rows, choice.features->part(), mix, scaling);
  if (!searches) choice.search = {only_point(set, adapted)};

  Progress progress(observer, "training", set.targets->machine_count());
  Fit fit = fit_model(set, choice.search, adapted, plan, /*calibrated=*/true, progress, &observer);
  fit.record.tuning = choice.features->tuning();
  if (options.tuning.epochs) fit.record.options["epochs"] = std::to_string(*options.tuning.epochs);
  fit.record.automatic = tuning_of(parts.front().space.name) == Tuning::IfItHelps;
  remember_samples(data.samples, labelled.rows, labelled.related, fit.record.seen);
  if (fit.head->alarm) warn_of_few_positives(*fit.head->alarm, observer);
  summary.calibration_samples = fit.calibration_samples;
  summary.calibration_error = fit.calibration_error;
  return {make_model(model_space(set.part.space), fit.head, fit.record), fit.record.validation_error,
          std::make_shared<const Trained::Summary>(std::move(summary))};
}

}  // namespace svmtool
