#include "base/phrases.hpp"
#include "learning/insight.hpp"
#include "learning/intervals.hpp"
#include "tasks/classes/abstention.hpp"
#include "tasks/classes/confusion.hpp"
#include "tasks/classes/detection.hpp"
#include "tasks/classes/reliability.hpp"
#include "tasks/classes/task.hpp"

// How a classifier's results read, as a Document and as JSON.
namespace svmtool {
namespace {

constexpr std::size_t kClassTiles = 300;
static_assert(kMaxClassesInMatrix * kMaxClassesInMatrix + kClassTiles + 2 * kListTiles <= kMaxTiles);

/// One gallery of the mistakes on the classes that the model knows, or on those that it does not.
Galleries mistake_gallery(const Features& data, const Trial& trial, bool of_known) {
  Gallery gallery;
  for (const Outcome* outcome : worst_first(*trial.task, trial.outcomes)) {
    const ClassOutcome& found = outcome->of_class();
    if (found.label.has_value() != of_known) continue;
    gallery.tiles.push_back(outcome_tile(
        data, *outcome, fmt::format("{} → {}", data.samples[outcome->sample].label(), trial.classes[found.predicted]),
        confidence_text(found.confidence)));
  }
  // A mistake with its neighbours takes the room of three. The matrix leads to the rest.
  const bool has_neighbours = !gallery.tiles.empty() && !gallery.tiles.front().beside.empty();
  return {{gallery}, has_neighbours ? kListTiles / 2 : kListTiles};
}

/// A gallery for each class, of samples drawn at random: neighbours in name order tend to be alike.
Galleries class_galleries(const Features& data) {
  const Labels labels = number_classes(data.samples);
  Galleries section{{}, kClassTiles, 6, Galleries::SideBySide};
  for (Indices& members : class_members(labels.ids, labels.classes.size())) {
    // Ordering by the hash of the content is a shuffle that every run repeats.
    std::ranges::stable_sort(members, {}, [&](std::size_t sample) { return data.samples[sample].content; });
    Gallery gallery{labels.classes[section.galleries.size()]};
    for (const std::size_t sample : members) gallery.tiles.push_back({sample});
    section.galleries.push_back(std::move(gallery));
  }
  return section;
}

std::size_t count_known(const Trial& trial) {
  return std::ranges::count_if(trial.outcomes, [](const Outcome& one) { return one.of_class().label.has_value(); });
}

}  // namespace

std::string ClassesTask::outlook(const Features& data, const Trial& trial, double error,
                                 const std::optional<Interval>& interval) const {
  if (count_known(trial) == 0) return "";
  const double whole = error < 0.015 && trial.outcomes.size() >= 200 ? 1000 : 100;
  std::string text = fmt::format("{:.0f} of {} new {}s should come out right", whole * (1 - error), whole, data.noun());
  if (interval)
    text +=
        fmt::format(" ({} to {})", std::floor(whole * (1 - interval->high)), std::ceil(whole * (1 - interval->low)));
  Confusion mistakes = confusion_of(trial);
  for (std::size_t c = 0; c < mistakes.rows(); ++c) mistakes(c, c) = 0;
  const std::size_t cell = std::ranges::max_element(mistakes.values()) - mistakes.values().begin();
  if (mistakes.values()[cell] < 2) return text + '.';
  return fmt::format("{}. The commonest mistake is {} taken for {}.", text,
                     in_quotes(trial.classes[cell / mistakes.rows()]),
                     in_quotes(trial.classes[cell % mistakes.rows()]));
}

void ClassesTask::describe(const Features& data, const Trial& trial, const std::string& subject,
                           Document& document) const {
  const std::string beside =
      subject.empty() ? ""
                      : fmt::format(" Beside each are the nearest training {}s of those two classes.", data.noun());
  document.section("The most confident mistakes",
                   "Given label → prediction." + beside + " Wrong labels tend to show up here.", Section::Mistakes);
  document.illustrate([&] { return mistake_gallery(data, trial, /*of_known=*/true); });
  describe_confusion(data, trial, subject, document);
  describe_detection(trial, /*with_summary=*/true, document);
  if (!document.is_illustrated()) return;
  document.section("Classes that the model does not know",
                   fmt::format("Every label for these {}s is wrong. The most confident come first: only a limit on "
                               "novelty can reject them.",
                               data.noun()),
                   Section::Mistakes);
  document.add(mistake_gallery(data, trial, /*of_known=*/false));
  const Reliability reliability(trial.outcomes);
  document.section("How far to trust the confidence",
                   fmt::format("Confidence differs from accuracy by {} points on average. Below the dashed line, the "
                               "model is too sure of itself. Larger dots stand for more {}s.",
                               percent(reliability.gap()), data.noun()));
  if (!reliability.empty()) document.add(reliability.plot());
  document.section("The classes");
  if (!subject.empty()) document.add(class_galleries(data));
}

std::string ClassesTask::summary(const Features& data, const ModelTest& test) const {
  const std::size_t known = count_known(test);
  std::vector<std::string> sentences;
  if (known > 0) {
    const Confusion confusion = confusion_of(test);
    sentences.push_back(fmt::format("Error {} % and balanced accuracy {} % on {}.", percent(error_of(confusion), 2),
                                    percent(balanced_accuracy(confusion), 2), count_of(known, data.noun())));
  }
  const ClassIntervals intervals = class_intervals(test);
  if (const std::optional<Interval> accuracy = complement(intervals.balanced_error); accuracy && intervals.error) {
    sentences.push_back(fmt::format("Their 95 % intervals are {} to {} % and {} to {} %.",
                                    percent(intervals.error->low), percent(intervals.error->high),
                                    percent(accuracy->low), percent(accuracy->high)));
  }
  constexpr std::size_t kEnoughForCalibration = 300;  // With fewer, the figure is mostly noise.
  if (known >= kEnoughForCalibration && test.model.gives_confidence()) {
    sentences.push_back(fmt::format("Confidence differs from accuracy by {} points on average.",
                                    percent(Reliability(test.outcomes).gap())));
  }
  if (const std::size_t unknown = test.outcomes.size() - known; unknown > 0)
    sentences.push_back(fmt::format("{} of unknown classes should be rejected.", count_of(unknown, data.noun())));
  if (test.abstention.active()) {
    const Coverage chosen = apply_rule(test.abstention, test.outcomes);
    sentences.push_back(fmt::format("With {}, coverage is {} % and the error of the answers is {} %.",
                                    rule_flags(chosen.rule), percent(chosen.coverage), percent(chosen.error)));
    if (chosen.unknown_rejected)
      sentences.push_back(fmt::format("It rejects {} % of the unknown.", percent(*chosen.unknown_rejected)));
  }
  return join(sentences, " ");
}

void ClassesTask::describe_test(const Features& data, const ModelTest& test, Document& document) const {
  const ClassCounts counts = count_classes(confusion_of(test));
  document.numbers = counts.table(test.classes, /*for_people=*/false);
  document.add_to_text(counts.table(test.classes, /*for_people=*/true));
  describe(data, test, "", document);
  // One table of thresholds is enough. The JSON has both.
  if (test.positive && !test.abstention.active() && count_known(test) == test.outcomes.size()) return;
  document.section("Setting the doubtful aside", "", Section::NextSteps);
  document.add(coverage_table(candidate_rules(test)));
}

void ClassesTask::add_folds_json(const Trial& trial, OrderedJson& row) const {
  const Confusion confusion = confusion_of(trial);
  row["balanced_accuracy"] = balanced_accuracy(confusion);
  row["per_class"] = count_classes(confusion).json(trial.classes);
  row["confusion"] = confusion_json(confusion);
  add_detection_json(trial, row);
}

void ClassesTask::add_test_json(const Features& data, const ModelTest& test, OrderedJson& object) const {
  const Confusion confusion = confusion_of(test);
  const ClassIntervals intervals = class_intervals(test);
  const auto if_any_known = [&](double value) { return count_known(test) > 0 ? OrderedJson(value) : OrderedJson(); };
  object["unknown_classes"] = unknown_json(unknown_classes(data, test));
  object["error"] = if_any_known(error_of(confusion));
  object["balanced_accuracy"] = if_any_known(balanced_accuracy(confusion));
  object["balanced_accuracy_interval"] = interval_json(complement(intervals.balanced_error));
  object["expected_calibration_error"] = if_any_known(Reliability(test.outcomes).gap());
  object["confusion"] = confusion_json(confusion);
  OrderedJson& per_class = object["per_class"] = count_classes(confusion).json(test.classes);
  for (std::size_t c = 0; c < test.classes.size(); ++c)
    per_class[as_utf8(test.classes[c])]["recall_interval"] = interval_json(complement(intervals.by_class[c]));
  OrderedJson& thresholds = object["thresholds"] = OrderedJson::array();
  for (const Coverage& row : candidate_rules(test)) thresholds.push_back(coverage_json(row));
  object["abstention"] =
      test.abstention.active() ? coverage_json(apply_rule(test.abstention, test.outcomes)) : OrderedJson();
  add_detection_json(test, intervals, object);
}

void ClassesTask::add_outcome_json(const Outcome& outcome, OrderedJson& entry) const {
  if (const std::optional<double>& confidence = outcome.of_class().confidence) entry["confidence"] = *confidence;
}

}  // namespace svmtool
