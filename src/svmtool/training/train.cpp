#include "svmtool/training/train.hpp"

#include "svmtool/kernel/gram.hpp"
#include "svmtool/svm/one_vs_rest.hpp"
#include "svmtool/training/advice.hpp"
#include "svmtool/training/fit.hpp"
#include "svmtool/training/references.hpp"
#include "svmtool/training/table_advice.hpp"

namespace svmtool {
namespace {

struct Choice {
  std::size_t part = 0;
  Search search;
};

Choice search_all(const LabelledData& data, std::span<const Subspace> parts, const TrainingOptions& options,
                  const MemoryPlan& plan, TrainingSummary& summary, Observer& observer) {
  Progress progress(observer, "searching", parts.size() * search_steps(options.grid));
  Choice best;
  for (std::size_t p = 0; p < parts.size(); ++p) {
    const TrainingSet set(data, all_indices(data.size()), parts[p]);
    for (Search& search : search_parameters(set, options, plan, /*keep_held_out=*/plan.uses_libsvm(), progress)) {
      summary.candidates.push_back({set.space.name, search.chosen()});
      if (best.search.points.empty() || search.chosen().validation_error < best.search.chosen().validation_error) {
        best = {p, std::move(search)};
      }
    }
  }
  summary.search_samples = best.search.samples;
  warn_about_searches(std::array<const Search*, 1>{&best.search}, observer);
  return best;
}

/// Stands in for the search of a grid that has one point.
Search only_point(const TrainingSet& set, const TrainingOptions& options) {
  const KernelType& type = *options.grid.types.front();
  const std::vector<Kernel> kernels =
      options.grid.candidates(type, data_unit(type.measure, set.features, options.seed));
  require_moderate_values(kernels, set.features);
  return {.points = {{kernels.front(), options.grid.costs.front()}}};
}

}  // namespace

Trained train_model(const Dataset& data, std::span<const FeatureSet> sets, TrainingOptions options,
                    Observer& observer) {
  const std::vector<Subspace> parts = select_subspaces(data.space, sets);
  options.grid = grid_for_data(options.grid, data, parts, observer);
  const LabelledData labelled(data);
  labelled.require_class_sizes(0);
  warn_of_scarce_groups(labelled, 2, observer);
  warn_about_table(data, observer);
  const MemoryPlan plan(data.features, labelled.size(), options);

  // With libsvm, even a grid of one point is cross-validated, for the decisions that the calibration needs.
  const bool one_point = parts.size() * search_steps(options.grid) * options.grid.costs.size() == kInnerFolds;
  const bool searches = plan.uses_libsvm() || !one_point;
  TrainingSummary summary;
  Choice choice = searches ? search_all(labelled, parts, options, plan, summary, observer) : Choice();
  const TrainingSet set(labelled, all_indices(labelled.size()), parts[choice.part]);
  if (!searches) choice.search = only_point(set, options);

  Progress progress(observer, "training", machine_count(labelled.class_count()));
  Fit fit = fit_model(set, choice.search, options, plan, /*calibrated=*/true, progress);
  fit.model.references = class_references(set, options.seed);
  if (!searches) fit.model.record.validation_error = fit.calibration_error;
  if (!fit.model.converged()) warn_of_unconverged_model(fit.model.kernel, observer);
  summary.calibration_samples = fit.calibration_samples;
  summary.calibration_error = fit.calibration_error;
  return {std::move(fit.model), summary};
}

}  // namespace svmtool
