#include "tasks/classes/metrics.hpp"

#include <numeric>

#include "base/phrases.hpp"
#include "learning/intervals.hpp"

namespace svmtool {

Confusion confusion_of(const Trial& trial) {
  Confusion confusion(trial.classes.size(), trial.classes.size());
  for (const Outcome& outcome : trial.outcomes) {
    const ClassOutcome& found = outcome.of_class();
    if (found.label) ++confusion(*found.label, found.predicted);
  }
  return confusion;
}

ClassCounts count_classes(const Confusion& confusion) {
  ClassCounts counts{.predicted = Indices(confusion.cols())};
  for (std::size_t c = 0; c < confusion.rows(); ++c) {
    counts.sizes.push_back(std::reduce(confusion.row(c).begin(), confusion.row(c).end()));
    counts.right.push_back(confusion(c, c));
    std::ranges::transform(confusion.row(c), counts.predicted, counts.predicted.begin(), std::plus());
  }
  return counts;
}

double error_of(const Confusion& confusion) {
  const ClassCounts counts = count_classes(confusion);
  const std::size_t total = std::reduce(counts.sizes.begin(), counts.sizes.end());
  return share(total - std::reduce(counts.right.begin(), counts.right.end()), total);
}

double balanced_accuracy(const Confusion& confusion) {
  const ClassCounts counts = count_classes(confusion);
  double recalls = 0;
  for (std::size_t c = 0; c < confusion.rows(); ++c) recalls += counts.recall(c);
  return recalls / std::max(1.0, static_cast<double>(counts.present()));
}

Table ClassCounts::table(std::span<const std::string> classes, bool for_people) const {
  const std::string unit = for_people ? " %" : "";
  Table table{{"class", "precision" + unit, "recall" + unit, "f1" + unit, "support"}, "lrrrr"};
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const auto cell = [&](double value) { return !for_people ? exact(value) : sizes[c] > 0 ? percent(value) : "-"; };
    table.rows.push_back({classes[c], cell(precision(c)), cell(recall(c)), cell(f1(c)), std::to_string(sizes[c])});
  }
  return table;
}

OrderedJson ClassCounts::json(std::span<const std::string> classes) const {
  OrderedJson object = OrderedJson::object();
  for (std::size_t c = 0; c < classes.size(); ++c)
    object[as_utf8(classes[c])] = {
        {"precision", precision(c)}, {"recall", recall(c)}, {"f1", f1(c)}, {"support", sizes[c]}};
  return object;
}

void warn_of_idle_model(const ClassCounts& counts, std::span<const std::string> classes, bool balanced,
                        Observer& observer, std::size_t least_size) {
  std::vector<std::string> never;
  for (std::size_t c = 0; c < counts.sizes.size(); ++c) {
    if (counts.sizes[c] >= least_size && counts.predicted[c] == 0) never.push_back(classes[c]);
  }
  if (!never.empty()) {
    observer.warning({fmt::format("the model never predicted {} {}, which the error does not show; add samples{}",
                                  never.size() == 1 ? "the class" : "the classes", list_some(never),
                                  balanced ? "" : ", or train with `class_weight` balanced")});
  }
  // Balancing gives up samples of the largest class on purpose.
  if (balanced || counts.present() < 2) return;
  const std::size_t largest = std::ranges::max_element(counts.sizes) - counts.sizes.begin();
  if (std::reduce(counts.right.begin(), counts.right.end()) > counts.sizes[largest]) return;
  const double error = 1 - share(counts.sizes[largest], std::reduce(counts.sizes.begin(), counts.sizes.end()));
  observer.warning({fmt::format("the model is no better than always naming the largest class, {}, with {:.3g} % error",
                                in_quotes(classes[largest]), 100 * error)});
}

UnknownClasses unknown_classes(const Features& data, const Trial& trial) {
  UnknownClasses unknown;
  for (const Outcome& outcome : trial.outcomes) {
    if (!outcome.of_class().label) ++unknown[data.samples[outcome.sample].label()];
  }
  return unknown;
}

void warn_of_unknown(const UnknownClasses& unknown, std::string_view fate, Observer& observer) {
  std::vector<std::string> names;
  for (const auto& entry : unknown) names.push_back(entry.first);
  if (!names.empty()) observer.warning({fmt::format("unknown to the model, and so {}: {}", fate, list_some(names))});
}

OrderedJson unknown_json(const UnknownClasses& unknown) {
  OrderedJson object = OrderedJson::object();
  for (const auto& [name, count] : unknown) object[as_utf8(name)] = count;
  return object;
}

ClassIntervals class_intervals(const ModelTest& test) {
  std::vector<Observation> all;
  std::vector<std::vector<Observation>> by_class(test.classes.size());
  for (const Outcome& outcome : test.outcomes) {
    const ClassOutcome& found = outcome.of_class();
    if (!found.label) continue;
    all.push_back({test.units[outcome.sample], found.right() ? 0.0 : 1.0});
    by_class[*found.label].push_back(all.back());
  }
  const Confusion confusion = confusion_of(test);
  ClassIntervals intervals{share_interval(error_of(confusion), all)};
  std::vector<Observation> balanced;
  for (const std::vector<Observation>& members : by_class) {
    const double error = share(std::ranges::count(members, 1, &Observation::value), members.size());
    intervals.by_class.push_back(share_interval(error, members));
    for (const Observation& member : members)
      balanced.push_back({member.unit, member.value - error, share(1, members.size())});
  }
  intervals.balanced_error = share_interval(1 - balanced_accuracy(confusion), balanced);
  return intervals;
}

}  // namespace svmtool
