#include <numeric>

#include "base/indices.hpp"
#include "learning/training_set.hpp"
#include "tasks/regression/task.hpp"

// What a regression learns. The machine sees (number - centre) / spread, so that C and epsilon mean the same in any
// unit.
namespace svmtool {
namespace {

void warn_of_rough_intervals(const LabelledData& data, Observer& observer) {
  constexpr std::size_t kFewest = 20;  // With these, the coverage of one model has a deviation of about 6 points.
  const std::size_t units = data.related.summary.groups;
  if (units >= kFewest) return;
  observer.warning({fmt::format(
      "the 90 % intervals rest on only {} groups or distinct samples, and may hold far fewer of the true values",
      units)});
}

struct NumberScale {
  double centre = 0;
  double spread = 1;
  bool non_negative = false;  ///< No number is below 0, and so no estimate may be.
};

class NumberTargets : public Targets {
 public:
  NumberTargets(std::vector<double> numbers, const NumberScale& scale) : numbers_(std::move(numbers)), scale_(scale) {}

  [[nodiscard]] TargetsPointer subset(std::span<const std::size_t> positions) const override {
    return std::make_shared<NumberTargets>(select(numbers_, positions), scale_);
  }

  [[nodiscard]] TargetsPointer training_part(std::span<const std::size_t> positions) const override {
    const std::vector<double> numbers = select(numbers_, positions);
    const auto count = static_cast<double>(numbers.size());
    const double centre = std::accumulate(numbers.begin(), numbers.end(), 0.0) / count;
    double squares = 0;
    for (const double number : numbers) squares += (number - centre) * (number - centre);
    return std::make_shared<NumberTargets>(
        numbers, NumberScale{centre, squares > 0 ? std::sqrt(squares / count) : 1, std::ranges::min(numbers) >= 0});
  }

  [[nodiscard]] Problem problem(std::size_t /*machine*/, const TrainingOptions& options) const override {
    Problem problem{.targets = numbers_, .epsilon = options.epsilon.value_or(kUsualEpsilon)};
    for (double& target : problem.targets) target = (target - scale_.centre) / scale_.spread;
    return problem;
  }

  /// The sum of the squared residuals.
  [[nodiscard]] Mistakes mistakes(const Matrix<double>& scores) const override {
    double squares = 0;
    for (std::size_t i = 0; i < numbers_.size(); ++i) squares += std::pow(estimate(scores(i, 0)) - numbers_[i], 2);
    return {squares};
  }
  [[nodiscard]] double error(const Mistakes& mistakes, bool /*balanced*/) const override {
    return std::sqrt(mistakes[0] / static_cast<double>(numbers_.size()));
  }
  [[nodiscard]] double margin_loss(const Matrix<double>& scores, bool /*balanced*/) const override {
    return mistakes(scores)[0] / (scale_.spread * scale_.spread);
  }

  /// Huber's loss: the square of a residual of up to one standard deviation, and a line beyond.
  double descent_loss(std::size_t position, std::span<double> scores) const override {
    const double residual = scores[0] - (numbers_[position] - scale_.centre) / scale_.spread;
    scores[0] = std::clamp(residual, -1.0, 1.0);
    return scores[0] * (residual - scores[0] / 2);
  }

  /// Up to ten bands of the values, with at least twenty samples each.
  [[nodiscard]] std::vector<ClassId> strata() const override {
    const std::size_t count = std::clamp<std::size_t>(numbers_.size() / 20, 1, 10);
    Indices order = all_indices(numbers_.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return numbers_[i]; });
    std::vector<ClassId> bands(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank)
      bands[order[rank]] = static_cast<ClassId>(rank * count / order.size());
    return bands;
  }

  /// Up to ten ranges of the values, with about five samples each at the least. Equal numbers share their middle rank.
  [[nodiscard]] std::vector<Partition> partitions() const override {
    Partition ranges(std::clamp<std::size_t>(numbers_.size() / 5, 2, 10));
    std::vector<double> sorted = numbers_;
    std::ranges::sort(sorted);
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), numbers_[i]);
      const std::size_t rank = (first - sorted.begin()) + (end - first) / 2;
      ranges[rank * ranges.size() / sorted.size()].push_back(i);
    }
    return {ranges};
  }

  [[nodiscard]] HeadPointer make_head(KernelMachines machines, const Fitting& fitting) const override {
    // From standard deviations into the targets' own units.
    Machine& machine = machines.machines[0];
    for (double& coefficient : machine.coefficients) coefficient *= scale_.spread;
    machine.bias = scale_.centre + scale_.spread * machine.bias;
    auto head = std::make_shared<RegressionHead>(fitting.set.data.task, fitting.set.data.names, std::move(machines));
    head->epsilon = fitting.options.epsilon.value_or(kUsualEpsilon);
    head->non_negative = scale_.non_negative;
    if (fitting.held_out != nullptr) head->margin = fit_margin(*fitting.held_out);
    if (fitting.observer == nullptr) return head;
    warn_of_idle_regression(fitting.validation_error, scale_.spread, *fitting.observer);
    warn_of_rough_intervals(fitting.set.data, *fitting.observer);
    return head;
  }

 private:
  /// The number that the machine's `decision` stands for.
  [[nodiscard]] double estimate(double decision) const {
    const double value = scale_.centre + scale_.spread * decision;
    return scale_.non_negative ? std::max(0.0, value) : value;
  }

  /// Half the width of intervals that hold `kEstimateCoverage` of new targets: the conformal quantile of the sizes of
  /// the held-out residuals.
  [[nodiscard]] double fit_margin(const HeldOutScores& held_out) const {
    std::vector<double> sizes(held_out.samples.size());
    for (std::size_t i = 0; i < sizes.size(); ++i)
      sizes[i] = std::abs(estimate(held_out.scores(i, 0)) - numbers_[held_out.samples[i]]);
    std::ranges::sort(sizes);
    const auto rank = static_cast<std::size_t>(std::ceil(kEstimateCoverage * static_cast<double>(sizes.size() + 1)));
    return sizes.at(std::min(rank, sizes.size()) - 1);
  }

  std::vector<double> numbers_;
  NumberScale scale_;
};

}  // namespace

TargetsPointer number_targets(std::span<const Sample> samples, std::span<const std::string> /*names*/) {
  std::vector<double> numbers(samples.size());
  std::ranges::transform(samples, numbers.begin(), [](const Sample& one) { return std::get<double>(one.target); });
  return std::make_shared<NumberTargets>(std::move(numbers), NumberScale());
}

void warn_of_idle_regression(double rmse, double spread, Observer& observer) {
  if (rmse < 0.99 * spread) return;
  observer.warning({fmt::format("the model is no better than always giving the mean, with an RMSE of {:.4g}", spread)});
}

}  // namespace svmtool
