#include <algorithm>
#include <span>
#include <variant>
#include <vector>

#include "audit/duplicates.hpp"
#include "audit/suspects.hpp"
#include "base/disjoint_sets.hpp"
#include "evaluation/cross_validation.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/error.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/observer.hpp"
#include "training/training_set.hpp"

namespace svmtool {
namespace {

/// Keeps each group in one fold, or a wrong label would be confirmed by its own copy.
void bind_duplicates(std::span<const DuplicateGroup> duplicates, LabelledData& data) {
  // A larger group, such as the frames of a fixed camera, may be most of a class. In one fold it would leave nothing to
  // learn that class from, and all of it would be suspect.
  constexpr std::size_t kLargestBound = 8;
  DisjointSets units(data.size());
  for (std::size_t i = 0; i < data.size(); ++i) units.join(i, data.units[i]);
  for (const DuplicateGroup& group : duplicates) {
    if (group.samples.size() > kLargestBound) continue;
    for (const std::size_t sample : group.samples) units.join(sample, group.samples.front());
  }
  for (std::size_t i = 0; i < data.size(); ++i) data.units[i] = units.root(i);
}

/// The samples that cross-validation puts in another class, by ascending probability of their given label.
std::vector<SuspectLabel> find_suspect_labels(const Features& data, std::span<const DuplicateGroup> duplicates,
                                              CvOptions options, Observer& observer) {
  LabelledData labelled(data);
  bind_duplicates(duplicates, labelled);
  options.calibrated = true;
  options.repeats = 1;
  const CvResult result = cross_validate(labelled, options, observer);

  std::vector<SuspectLabel> suspects;
  for (const Outcome& outcome : result.rows[result.best].outcomes()) {
    if (outcome.right()) continue;
    suspects.push_back({outcome.sample, result.classes[outcome.predicted], outcome.confidence.value_or(0),
                        outcome.label_probability.value_or(0)});
  }
  rank_suspects(suspects);
  return suspects;
}

}  // namespace

FeatureBudget audit_budget(const CvOptions& options) {
  constexpr std::size_t kSketchBytes = 3000;  // A thumbnail, and its gradients twice.
  FeatureBudget budget = cv_budget(options);
  budget.work = [judging = budget.work](const DataSize& size) { return judging(size) + kSketchBytes * size.samples; };
  return budget;
}

Audit audit(const Features& data, const CvOptions& options, Observer& observer) {
  data.validate();
  Audit found{.duplicates = find_duplicates(data, observer)};
  const auto is_unlabelled = [](const Sample& sample) { return std::holds_alternative<std::monostate>(sample.target); };
  if (std::ranges::all_of(data.samples, is_unlabelled)) {
    found.why_unjudged = "there are no labels";
    return found;
  }
  try {
    found.suspects = find_suspect_labels(data, found.duplicates, options, observer);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    // A set that is too small or too odd to learn from is just the kind whose duplicates people want to see.
    found.why_unjudged = error.what();
    observer.warning({"the labels were not judged: " + found.why_unjudged});
  }
  return found;
}

}  // namespace svmtool
