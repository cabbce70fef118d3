#include "tasks/regression/task.hpp"

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/random.hpp"
#include "base/statistics.hpp"
#include "document/square_plot.hpp"
#include "learning/intervals.hpp"

// How a regression is measured, and how its results read.
namespace svmtool {
namespace {

struct RegressionMetrics {
  double rmse = 0;
  double mae = 0;
  double variance = 0;  ///< Of the true values.
  double coverage = 0;  ///< The share of the true values that lie in their intervals.

  /// NaN if the true values are all equal.
  [[nodiscard]] double r2() const { return variance > 0 ? 1 - rmse * rmse / variance : std::nan(""); }
};

RegressionMetrics regression_metrics(std::span<const Outcome> outcomes) {
  const auto count = static_cast<double>(outcomes.size());
  const double origin = outcomes.front().of_number().truth;  // From it, equal values have a variance of exactly 0.
  double mean = 0;
  for (const Outcome& outcome : outcomes) mean += (outcome.of_number().truth - origin) / count;
  double variation = 0;
  double squares = 0;
  double sizes = 0;
  std::size_t covered = 0;
  for (const Outcome& outcome : outcomes) {
    const NumberOutcome& number = outcome.of_number();
    variation += std::pow(number.truth - origin - mean, 2);
    squares += std::pow(number.residual(), 2);
    sizes += std::abs(number.residual());
    covered += number.estimate.interval.holds(number.truth) ? 1 : 0;
  }
  return {std::sqrt(squares / count), sizes / count, variation / count, share(covered, outcomes.size())};
}

/// The RMSE, the MAE and R² of each fold. A fold of a few groups may have far less spread than the data, so R² takes
/// the variance of all targets.
std::map<std::string, std::vector<double>> figures_by_fold(const Trial& trial) {
  const double variance = regression_metrics(trial.outcomes).variance;
  std::map<std::string, std::vector<double>> figures;
  for (std::size_t f = 0; f < trial.fold_ends.size(); ++f) {
    RegressionMetrics own = regression_metrics(trial.fold(f));
    own.variance = variance;
    figures["rmse"].push_back(own.rmse);
    figures["mae"].push_back(own.mae);
    figures["r2"].push_back(own.r2());
  }
  return figures;
}

std::optional<Interval> mae_interval(const ModelTest& test) {
  const std::vector<double> misses = test.task->Task::losses(test.outcomes, test.outcomes);
  return size_interval(regression_metrics(test.outcomes).mae, observations(test.outcomes, misses, test.units));
}

std::string r2_text(double r2) { return std::isfinite(r2) ? fmt::format("{:.4f}", r2) : "-"; }

constexpr std::size_t kMaxPlottedPoints = 3000;

/// The predictions against the true values. Its numbers cover all outcomes, drawn or not.
Plot fit_plot(std::span<const Outcome> outcomes, std::span<const Sample> samples) {
  SquarePlot plot{"Predicted against true", "true", "predicted", HUGE_VAL, -HUGE_VAL};
  Table numbers{{"sample", "true", "predicted"}};
  for (const Outcome& outcome : outcomes) {
    const auto& [truth, estimate] = outcome.of_number();
    numbers.rows.push_back({samples[outcome.sample].name(), exact(truth), exact(estimate.value)});
    plot.low = std::min({plot.low, truth, estimate.value});
    plot.high = std::max({plot.high, truth, estimate.value});
  }
  for (const std::size_t i : Random(0).sample(all_indices(outcomes.size()), kMaxPlottedPoints)) {
    const auto& [truth, estimate] = outcomes[i].of_number();
    const bool is_outside = estimate.interval.low < estimate.interval.high && !estimate.interval.holds(truth);
    plot.dots.push_back({{truth, estimate.value}, 2.2, is_outside});
  }
  plot.opacity = plot.dots.size() > 500 ? 0.3 : 0.7;
  return {"fit", square_plot_svg(plot), numbers};
}

class RegressionTask : public Task {
 public:
  RegressionTask()
      : Task({"regression", "a regression model", TargetKind::Number, {"epsilon", "labels"}},
             {.heads = {"regressor"},
              .read_head = read_regression_head,
              .read_targets = number_targets,
              .unit = {"RMSE", /*is_share=*/false},
              .scores = {{"mae", "MAE", [](double mae) { return number_to(mae, mae); }}, {"r2", "R²", r2_text}},
              .needs_close_folds = true,
              .orders_strata_if_found = false,
              // A count, a size, an angle or a brightness changes with nearly any distortion.
              .distortion = 0.15,
              .score_size = 0.25}) {}

  [[nodiscard]] double miss(const Outcome& outcome) const override { return std::abs(outcome.of_number().residual()); }
  [[nodiscard]] double error(std::span<const Outcome> outcomes) const override {
    return regression_metrics(outcomes).rmse;
  }

  /// sqrt(a) - sqrt(b) = (a - b) / (sqrt(a) + sqrt(b))
  [[nodiscard]] std::vector<double> losses(std::span<const Outcome> own,
                                           std::span<const Outcome> other) const override {
    const double both = error(own) + error(other);
    std::vector<double> parts(own.size());
    for (std::size_t i = 0; i < own.size() && both > 0; ++i) parts[i] = std::pow(miss(own[i]), 2) / both;
    return parts;
  }

  [[nodiscard]] Metrics metrics(const Trial& trial) const override {
    Metrics found;
    for (const auto& [key, values] : figures_by_fold(trial)) found.figures[key] = mean_and_deviation(values).first;
    if (!trial.fold_ends.empty()) return found;
    const RegressionMetrics all = regression_metrics(trial.outcomes);
    return {{{"rmse", all.rmse}, {"mae", all.mae}, {"r2", all.r2()}, {"coverage", all.coverage}}};
  }

  void warn(const Features& /*data*/, const Trial& trial, Observer& observer) const override {
    if (trial.fold_ends.empty()) return;
    const double spread = std::sqrt(regression_metrics(trial.outcomes).variance);
    warn_of_idle_regression(metrics(trial).figures.at("rmse"), spread, observer);
  }

  void describe(const Features& data, const Trial& trial, const std::string& subject,
                Document& document) const override {
    const bool is_sampled = trial.outcomes.size() > kMaxPlottedPoints;
    document.section("Predicted against true",
                     fmt::format("On the dashed line, {} is exactly right. An orange dot is one of the {}s whose true "
                                 "value lies outside its 90 % interval.{}",
                                 subject.empty() ? "the model" : subject, data.noun(),
                                 is_sampled ? fmt::format(" {} are drawn, at random.", kMaxPlottedPoints) : ""),
                     Section::Mistakes);
    document.illustrate([&] { return fit_plot(trial.outcomes, data.samples); });
    Task::describe(data, trial, subject, document);
  }

  [[nodiscard]] std::string summary(const Features& data, const ModelTest& test) const override {
    const RegressionMetrics all = regression_metrics(test.outcomes);
    return fmt::format(
        "RMSE {}{}, MAE {}{} and R² {} on {}. The 90 % intervals of the predictions hold {} % of the true values.",
        unit.text(all.rmse), unit.aside(error_interval(test)), unit.text(all.mae), unit.aside(mae_interval(test)),
        r2_text(all.r2()), count_of(test.outcomes.size(), data.noun()), percent(all.coverage));
  }

  void describe_test(const Features& data, const ModelTest& test, Document& document) const override {
    const RegressionMetrics all = regression_metrics(test.outcomes);
    document.numbers = {{"metric", "value", "low", "high"}};
    const auto add = [&](const char* key, double value, const std::optional<Interval>& interval) {
      document.numbers.rows.push_back({key, std::isnan(value) ? "" : exact(value), interval ? exact(interval->low) : "",
                                       interval ? exact(interval->high) : ""});
    };
    add("rmse", all.rmse, error_interval(test));
    add("mae", all.mae, mae_interval(test));
    add("r2", all.r2(), std::nullopt);
    add("coverage", all.coverage, std::nullopt);
    describe(data, test, "", document);
  }

  void add_options_json(const TrainingOptions& options, OrderedJson& object) const override {
    object.update({{"task", name}, {"epsilon", options.epsilon.value_or(kUsualEpsilon)}});
  }
  void add_folds_json(const Trial& trial, OrderedJson& row) const override {
    for (const auto& [key, values] : figures_by_fold(trial)) {
      const auto [mean, deviation] = mean_and_deviation(values);
      row[key] = {{"mean", mean}, {"std", deviation}};
    }
  }
  void add_test_json(const Features& data, const ModelTest& test, OrderedJson& object) const override {
    Task::add_test_json(data, test, object);
    object["mae_interval"] = interval_json(mae_interval(test));
  }
  void add_outcome_json(const Outcome& outcome, OrderedJson& entry) const override {
    entry["interval"] = interval_json(outcome.of_number().estimate.interval);
  }
};

}  // namespace

const Task& regression_task() {
  static const RegressionTask task;
  return task;
}

}  // namespace svmtool
