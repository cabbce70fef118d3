#include "learning/task.hpp"

#include <stdexcept>
#include "base/phrases.hpp"
#include "learning/insight.hpp"
#include "learning/intervals.hpp"

namespace svmtool {

Task::Task(TaskInfo info, TaskTraits traits) : TaskInfo(std::move(info)), TaskTraits(std::move(traits)) {
  if (heads.empty() || read_head == nullptr || (read_targets == nullptr && !sees_images))
    throw std::logic_error("the task " + name + " must set heads, read_head and read_targets");
}

void Task::require_use_of(const std::string& setting, bool given) const {
  if (given && !settings.contains(setting))
    throw UsageError(fmt::format("`{}` does not apply to {}", setting, model_noun));
}

double Task::error(std::span<const Outcome> outcomes) const {
  double sum = 0;
  for (const Outcome& outcome : outcomes) sum += miss(outcome);
  return sum / static_cast<double>(outcomes.size());
}

std::vector<double> Task::losses(std::span<const Outcome> own, std::span<const Outcome> /*other*/) const {
  std::vector<double> parts(own.size());
  std::ranges::transform(own, parts.begin(), [&](const Outcome& outcome) { return miss(outcome); });
  return parts;
}

std::optional<Interval> Task::error_interval(const ModelTest& test) const {
  return interval_of(test.outcomes, test.units);
}

std::optional<Interval> Task::interval_of(std::span<const Outcome> outcomes, const Indices& units) const {
  const std::vector<Observation> parts = observations(outcomes, losses(outcomes, outcomes), units);
  return unit.is_share ? share_interval(error(outcomes), parts) : size_interval(error(outcomes), parts);
}

std::vector<const Outcome*> rank_outcomes(std::vector<const Outcome*> outcomes,
                                          const std::function<double(const Outcome&)>& key) {
  std::ranges::stable_sort(outcomes, std::greater(), [&](const Outcome* outcome) { return key(*outcome); });
  std::set<std::size_t> seen;
  std::erase_if(outcomes, [&](const Outcome* outcome) { return !seen.insert(outcome->sample).second; });
  return outcomes;
}

std::vector<const Outcome*> worst_first(const Task& task, std::span<const Outcome> outcomes) {
  std::vector<const Outcome*> wrong;
  for (const Outcome& outcome : outcomes) {
    if (task.miss(outcome) > 0) wrong.push_back(&outcome);
  }
  return rank_outcomes(std::move(wrong), [&](const Outcome& outcome) { return task.badness(outcome); });
}

std::string Task::outlook(const Features& data, const Trial& /*trial*/, double error,
                          const std::optional<Interval>& interval) const {
  const std::string range =
      interval ? fmt::format(" ({} to {})", unit.text(interval->low, 1), unit.text(interval->high, 1)) : "";
  if (!unit.is_share)
    return fmt::format("A new {} should typically be off by about {}{}.", data.noun(), unit.amount(error), range);
  return fmt::format("On new {}s, expect about {} {}{}.{}", data.noun(), unit.amount(error), unit.noun, range,
                     unit.explanation());
}

void Task::describe(const Features& data, const Trial& trial, const std::string& subject, Document& document) const {
  constexpr std::size_t kListed = 5;
  const std::vector<const Outcome*> worst = worst_first(*this, trial.outcomes);
  const double precision = error(trial.outcomes);
  Table table{{"true", "predicted", data.noun()}, "rrl"};
  table.caption = subject.empty() ? "The largest errors:" : fmt::format("The largest errors of {}:", subject);
  Gallery gallery{.unlisted = worst.size() - std::min(worst.size(), kListTiles)};
  for (const Outcome* outcome : std::span(worst).first(worst.size() - gallery.unlisted)) {
    const Sample& sample = data.samples[outcome->sample];
    const std::string truth = answer_text(sample.target, precision);
    const std::string answer = answer_text(answer_of(*outcome, trial.classes), precision);
    if (table.rows.size() < kListed) table.rows.push_back({truth, answer, sample.name()});
    gallery.tiles.push_back(outcome_tile(data, *outcome, fmt::format("{} → {}", truth, answer)));
  }
  document.section(fmt::format("The worst {}s", data.noun()), "True → predicted. Wrong targets tend to show up here.",
                   Section::Mistakes);
  document.add_to_text(table);
  document.illustrate([&] { return Galleries{{gallery}}; });
}

std::string Task::summary(const Features& data, const ModelTest& test) const {
  return fmt::format("The {} is {}{} on {}.", unit.noun, unit.amount(error(test.outcomes)),
                     unit.aside(error_interval(test)), count_of(test.outcomes.size(), data.noun()));
}

void Task::describe_test(const Features& data, const ModelTest& test, Document& document) const {
  document.numbers = {{"metric", "value"}, "", {{"error", exact(error(test.outcomes))}}};
  for (const auto& [key, value] : metrics(test).figures) document.numbers.rows.push_back({key, exact(value)});
  describe(data, test, "", document);
}

void Task::add_folds_json(const Trial& trial, OrderedJson& row) const {
  for (const auto& [key, value] : metrics(trial).figures) row[key] = value;
}

void Task::add_test_json(const Features& /*data*/, const ModelTest& test, OrderedJson& object) const {
  object.update({{"unknown_classes", OrderedJson::object()}, {"task", name}, {"error", error(test.outcomes)}});
  Task::add_folds_json(test, object);
}

void Head::write_graph(Graph& /*graph*/, const FeatureSpace& /*space*/, const NetworkLoader& /*network*/) const {
  throw UsageError(task->model_noun + " cannot be exported to ONNX", "svmtool serve puts any model of images to work");
}

}  // namespace svmtool
