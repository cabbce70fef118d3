#include "evaluation/curve.hpp"

#include "base/indices.hpp"
#include "learning/fit.hpp"
#include "learning/folds.hpp"
#include "learning/kernel_head.hpp"

namespace svmtool {

std::vector<Indices> halvings(const TrainingSet& set, const TrainingOptions& options) {
  constexpr std::size_t kMaxHalvings = 4;
  const std::size_t least =
      std::max<std::size_t>(set.data.task.strata_are_classes ? 2 * set.data.stratum_count : 0, kHandful);
  std::vector<Indices> parts;
  for (Indices rows = set.rows; parts.size() < kMaxHalvings; parts.push_back(rows)) {
    const std::vector<Fold> halves = make_folds(set.data, rows, 2, options.split, options.seed);
    if (halves.size() < 2 || halves.front().held_out.size() < least) break;
    rows = select(rows, halves.front().held_out);
  }
  return parts;
}

std::vector<Outcome> answers_from_part(const TrainingSet& set, const Indices& rows, const GridPoint& chosen,
                                       const Indices& held_out, TrainingOptions options, const MemoryPlan& plan) {
  const TrainingSet part(set.data, rows, set.part, set.mix.value_or(kUsualMix), set.scaling);
  const bool calibrated = answers_need_calibration(set.data.task, options);
  Progress unseen(Observer::none(), "", 0);
  ScoredSearch search{{{chosen}}};
  if (calibrated && plan.uses_libsvm()) {
    options.grid = {{chosen.kernel.type}, "", {chosen.cost}};
    for (const Parameter parameter : chosen.kernel.type->parameters())
      options.grid.given[parameter] = {chosen.kernel.parameters[parameter]};
    search = search_parameters(part, options, plan, /*keep_held_out=*/true, unseen).front();
  }
  const HeadPointer head = fit_model(part, search, options, plan, calibrated, unseen).head;
  return dynamic_cast<const KernelHead&>(*head).outcomes(set.data.features, held_out, set.part);
}

}  // namespace svmtool
