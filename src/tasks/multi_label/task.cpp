#include "tasks/multi_label/task.hpp"

#include <iterator>

#include "base/phrases.hpp"
#include "data/targets.hpp"
#include "learning/insight.hpp"
#include "learning/intervals.hpp"
#include "learning/roc.hpp"
#include "tasks/classes/metrics.hpp"
#include "tasks/classes/reliability.hpp"

// How a multi-label model is measured, and how its results read. Means are over the labels that some sample has.
namespace svmtool {
namespace {

ClassCounts count_labels(std::span<const Outcome> outcomes) {
  const Indices zeros(outcomes.front().of_labels().probabilities.size());
  ClassCounts counts{zeros, zeros, zeros};
  for (const Outcome& outcome : outcomes) {
    for (const ClassId label : outcome.of_labels().truth) ++counts.sizes.at(label);
    for (const ClassId label : outcome.of_labels().predicted) {
      ++counts.predicted.at(label);
      counts.right[label] += outcome.of_labels().has(label) ? 1 : 0;
    }
  }
  return counts;
}

double macro_f1(const ClassCounts& counts) {
  double sum = 0;
  for (std::size_t label = 0; label < counts.sizes.size(); ++label) sum += counts.f1(label);
  return sum * share(1, counts.present());
}

double average_precision(std::span<const Outcome> outcomes, ClassId label) {
  std::vector<ScoreCount> tallies;
  for (const Outcome& outcome : outcomes) {
    const double has = outcome.of_labels().has(label) ? 1 : 0;
    tallies.push_back({outcome.of_labels().probabilities[label], has, 1 - has});
  }
  const double without_curve = tallies.front().positives;  // All have the label, or none.
  const std::optional<Roc> roc = roc_curve(std::move(tallies));
  return roc ? roc->average_precision : without_curve;
}

/// A rare label whose few samples are all right, or all missed, shows no spread, and yet is uncertain. F1 is
/// 2J / (1 + J) for the share J of right answers among the samples that have or get the label. Here J counts two more
/// right answers and two more wrong ones.
double smoothed_f1_variance(const ClassCounts& counts) {
  double sum = 0;
  for (std::size_t label = 0; label < counts.sizes.size(); ++label) {
    if (counts.sizes[label] == 0) continue;
    const std::size_t trials = counts.sizes[label] + counts.predicted[label] - counts.right[label];
    const double j = share(counts.right[label] + 2, trials + 4);
    sum += 4 * j * (1 - j) / std::pow(1 + j, 4) / static_cast<double>(trials);
  }
  return sum / std::max(1.0, std::pow(static_cast<double>(counts.present()), 2));
}

/// The labels that were given wrongly, or missed.
std::vector<ClassId> wrong_labels(const LabelsOutcome& outcome) {
  std::vector<ClassId> wrong;
  std::ranges::set_symmetric_difference(outcome.truth, outcome.predicted, std::back_inserter(wrong));
  return wrong;
}

UnknownClasses unknown_labels(const Features& data, const Trial& trial) {
  UnknownClasses unknown;
  for (const Outcome& outcome : trial.outcomes) {
    for (const std::string& name : std::get<LabelSet>(data.samples[outcome.sample].target)) {
      if (!match_class(trial.classes, name)) ++unknown[name];
    }
  }
  return unknown;
}

Reliability label_reliability(const Trial& trial) {
  Reliability reliability;
  for (const Outcome& outcome : trial.outcomes) {
    for (ClassId label = 0; label < trial.classes.size(); ++label)
      reliability.add(outcome.of_labels().probabilities[label], outcome.of_labels().has(label));
  }
  return reliability;
}

Table label_table(const Trial& trial, bool for_people) {
  const ClassCounts counts = count_labels(trial.outcomes);
  Table table = counts.table(trial.classes, for_people);
  table.header.front() = "label";
  table.header.emplace_back(for_people ? "average precision %" : "average_precision");
  table.alignment += 'r';
  for (ClassId label = 0; label < trial.classes.size(); ++label) {
    const double value = average_precision(trial.outcomes, label);
    table.rows[label].push_back(!for_people ? exact(value) : counts.sizes[label] > 0 ? percent(value) : "-");
  }
  return table;
}

/// The samples with wrong labels.
Galleries worst_gallery(const Features& data, const Trial& trial) {
  const std::vector<const Outcome*> worst = worst_first(*trial.task, trial.outcomes);
  Gallery gallery{.unlisted = worst.size() - std::min(worst.size(), kListTiles)};
  for (const Outcome* outcome : std::span(worst).first(worst.size() - gallery.unlisted)) {
    std::vector<std::string> missed;
    std::vector<std::string> wrong;
    for (const ClassId label : wrong_labels(outcome->of_labels()))
      (outcome->of_labels().has(label) ? missed : wrong).push_back(trial.classes[label]);
    gallery.tiles.push_back(outcome_tile(data, *outcome, missed.empty() ? "" : "missed: " + list_some(missed),
                                         wrong.empty() ? "" : "wrong: " + list_some(wrong)));
  }
  return {{gallery}};
}

class MultiLabelTask : public Task {
 public:
  MultiLabelTask()
      : Task({"multi-label",
              "a multi-label model",
              TargetKind::Set,
              {"class_weight", "labels", "probabilities", "scores", "sort_into", "top"}},
             {.heads = {"multi_label"},
              .read_head = read_multi_label_head,
              .read_targets = label_targets,
              // A label may show in a small part of an image, which often takes a wider kernel than log's grid has.
              .kernels = "log,rbf",
              .unit = {"F1 loss", /*is_share=*/true, "100 % less the macro F1"},
              .scores = {{"macro_f1", "macro F1 %"}, {"mean_average_precision", "mAP %"}},
              .fits_thresholds = true,
              .pools_folds = true,
              // A label may show only near an edge, which a crop would cut off.
              .distortion = 0.5,
              // A probability, and its copy.
              .outcome_bytes_per_class = 2 * sizeof(double)}) {}

  [[nodiscard]] double miss(const Outcome& outcome) const override {
    return static_cast<double>(wrong_labels(outcome.of_labels()).size());
  }
  [[nodiscard]] double error(std::span<const Outcome> outcomes) const override {
    return 1 - macro_f1(count_labels(outcomes));
  }

  /// A label's F1 is N / D, with N = 2 right and D = predicted + support. Between two models it changes by
  /// (change of N - F1 x change of D) / D, where F1 and D are the means of the two.
  [[nodiscard]] std::vector<double> losses(std::span<const Outcome> own,
                                           std::span<const Outcome> other) const override {
    const ClassCounts a = count_labels(own);
    const ClassCounts b = count_labels(other);
    const double scale = share(own.size(), a.present());
    std::vector<double> per_right(a.sizes.size());
    std::vector<double> per_mention(a.sizes.size());
    for (std::size_t label = 0; label < a.sizes.size(); ++label) {
      if (a.sizes[label] == 0) continue;
      const double below = static_cast<double>(a.predicted[label] + b.predicted[label] + 2 * a.sizes[label]) / 2;
      per_right[label] = 2 * scale / below;
      per_mention[label] = (a.f1(label) + b.f1(label)) / 2 * scale / below;
    }
    std::vector<double> parts(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      const LabelsOutcome& labels = own[i].of_labels();
      for (const ClassId label : labels.truth) parts[i] += per_mention[label];
      for (const ClassId label : labels.predicted)
        parts[i] += per_mention[label] - (labels.has(label) ? per_right[label] : 0);
    }
    return parts;
  }

  [[nodiscard]] std::optional<Interval> error_interval(const ModelTest& test) const override {
    return share_interval(error(test.outcomes),
                          observations(test.outcomes, losses(test.outcomes, test.outcomes), test.units),
                          test.classes.size(), smoothed_f1_variance(count_labels(test.outcomes)));
  }

  [[nodiscard]] Metrics metrics(const Trial& trial) const override {
    const ClassCounts counts = count_labels(trial.outcomes);
    const auto is_exact = [&](const Outcome& outcome) { return miss(outcome) == 0; };
    double precisions = 0;
    for (ClassId label = 0; label < trial.classes.size(); ++label)
      precisions += average_precision(trial.outcomes, label);
    return {{{"macro_f1", macro_f1(counts)},
             {"mean_average_precision", precisions * share(1, counts.present())},
             {"exact_match", share(std::ranges::count_if(trial.outcomes, is_exact), trial.outcomes.size())}}};
  }

  /// Numbers the labels among those that either model knows.
  void align(Trial& a, Trial& b, std::span<const Sample> samples) const override {
    std::vector<std::string> all;
    std::ranges::set_union(a.classes, b.classes, std::back_inserter(all));
    for (Trial* trial : {&a, &b}) {
      for (Outcome& outcome : trial->outcomes) {
        auto& labels = std::get<LabelsOutcome>(outcome.result);
        labels.truth = known_labels(all, samples[outcome.sample]);
        for (ClassId& label : labels.predicted) label = find_class(all, trial->classes[label]).value();
        labels.probabilities.assign(all.size(), 0);
      }
    }
  }

  void warn(const Features& data, const Trial& trial, Observer& observer) const override {
    warn_of_unknown(unknown_labels(data, trial), "left out of its own scores", observer);
    const Indices sizes = count_labels(trial.outcomes).sizes;
    std::vector<std::string> absent;
    for (std::size_t label = 0; label < sizes.size(); ++label) {
      if (sizes[label] == 0) absent.push_back(trial.classes[label]);
    }
    if (absent.size() == sizes.size()) {
      observer.warning({"no sample has a label that the model knows, so F1 and precision say nothing"});
    } else if (!absent.empty()) {
      observer.warning({"no sample has these labels, so macro F1 leaves them out: " + list_some(absent)});
    }
  }

  /// A label that was given or missed with certainty counts more.
  [[nodiscard]] double badness(const Outcome& outcome) const override {
    const LabelsOutcome& labels = outcome.of_labels();
    double sum = 0;
    for (const ClassId label : wrong_labels(labels))
      sum += std::abs(labels.probabilities[label] - (labels.has(label) ? 1 : 0));
    return sum;
  }

  void describe(const Features& data, const Trial& trial, const std::string& subject,
                Document& document) const override {
    Table table = label_table(trial, /*for_people=*/true);
    const std::string title = subject.empty() ? "Each label" : "Each label, with " + subject;
    if (!document.is_illustrated() && !subject.empty()) table.caption = title + ':';
    document.section(title);
    document.add(table);
    if (!document.is_illustrated()) return;
    document.section(fmt::format("The worst {}s", data.noun()), "Wrong targets tend to show up here.",
                     Section::Mistakes);
    document.add(worst_gallery(data, trial));
    const Reliability reliability = label_reliability(trial);
    document.section(
        "How far to trust the probabilities",
        fmt::format("Of the times that a label got some probability, the curve shows how often it applied. "
                    "The two differ by {} points on average.",
                    percent(reliability.gap())));
    document.add(reliability.plot());
  }

  [[nodiscard]] std::string summary(const Features& data, const ModelTest& test) const override {
    const std::map<std::string, double> figures = metrics(test).figures;
    return fmt::format("Macro F1 {} %{} and mean average precision {} % on {}. All labels are right for {} % of them.",
                       percent(figures.at("macro_f1"), 2), unit.aside(complement(error_interval(test))),
                       percent(figures.at("mean_average_precision"), 2), count_of(test.outcomes.size(), data.noun()),
                       percent(figures.at("exact_match")));
  }

  void describe_test(const Features& data, const ModelTest& test, Document& document) const override {
    document.numbers = label_table(test, /*for_people=*/false);
    describe(data, test, "", document);
  }

  void add_folds_json(const Trial& trial, OrderedJson& row) const override {
    Task::add_folds_json(trial, row);
    OrderedJson& each = row["per_class"] = count_labels(trial.outcomes).json(trial.classes);
    for (ClassId label = 0; label < trial.classes.size(); ++label)
      each[as_utf8(trial.classes[label])]["average_precision"] = average_precision(trial.outcomes, label);
  }

  void add_test_json(const Features& data, const ModelTest& test, OrderedJson& object) const override {
    object.update({{"unknown_classes", unknown_json(unknown_labels(data, test))},
                   {"task", name},
                   {"error", error(test.outcomes)},
                   {"expected_calibration_error", label_reliability(test).gap()},
                   {"macro_f1_interval", interval_json(complement(error_interval(test)))}});
    add_folds_json(test, object);
  }
};

}  // namespace

const Task& multi_label_task() {
  static const MultiLabelTask task;
  return task;
}

}  // namespace svmtool
