#include "tasks/classes/task.hpp"

#include "base/indices.hpp"
#include "tasks/classes/detection.hpp"

namespace svmtool {

const Task& classes_task() {
  static const ClassesTask task(
      {.name = "classes",
       .model_noun = "a classifier",
       .settings = {"background", "class_weight", "labels", "layer", "masks", "max_novelty", "min_confidence",
                    "per_class", "positive", "probabilities", "scores", "sort_into", "threshold", "tile", "top"}},
      {.heads = {"classifier", "detector"},
       .read_head = read_classifier_head,
       .read_targets = class_targets,
       .scores = {{"balanced_accuracy", "balanced acc. %"}},
       .strata_are_classes = true,
       .caution = "Before you trust the result, run svmtool audit. It finds wrong labels, and says whether the "
                  "borders, sizes or formats of the images give their class away."});
  return task;
}

std::optional<Interval> ClassesTask::error_interval(const ModelTest& test) const { return class_intervals(test).error; }

Metrics ClassesTask::metrics(const Trial& trial) const {
  Metrics found{.confusion = confusion_of(trial)};
  found.figures["balanced_accuracy"] = balanced_accuracy(found.confusion);
  if (trial.classes.size() != 2) return found;
  const Detection detection = detection_of(trial.outcomes, trial.positive);
  if (detection.auroc) found.figures["auroc"] = *detection.auroc;
  if (detection.miss_rate) found.figures["miss_rate"] = *detection.miss_rate;
  if (detection.false_alarm_rate) found.figures["false_alarm_rate"] = *detection.false_alarm_rate;
  if (detection.roc) found.roc = detection.roc->points;
  return found;
}

void ClassesTask::align(Trial& a, Trial& b, std::span<const Sample> /*samples*/) const {
  Indices known = all_indices(a.outcomes.size());
  std::erase_if(known,
                [&](std::size_t i) { return !a.outcomes[i].of_class().label && !b.outcomes[i].of_class().label; });
  if (known.empty()) throw Error("neither model knows any class of the data, so they cannot be compared");
  a.outcomes = select(a.outcomes, known);
  b.outcomes = select(b.outcomes, known);
}

void ClassesTask::warn(const Features& data, const Trial& trial, Observer& observer) const {
  const std::size_t strange = std::ranges::count_if(trial.outcomes, [](const Outcome& outcome) {
    return outcome.of_class().label && outcome.of_class().novelty > 2;
  });
  // More samples of the old kind would then mend nothing.
  if (2 * strange > trial.outcomes.size()) {
    observer.warning(
        {fmt::format("{0} of these {1} {2}s are unlike those that the model learned from (novelty over 2), as from "
                     "another camera, light or scale; train on {2}s like them",
                     strange, trial.outcomes.size(), data.noun())});
  } else {
    warn_of_idle_model(count_classes(confusion_of(trial)), trial.classes, trial.balanced, observer);
  }
  warn_of_unknown(unknown_classes(data, trial), "counted as \"should be rejected\"", observer);
}

}  // namespace svmtool
