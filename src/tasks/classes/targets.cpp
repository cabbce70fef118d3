#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "learning/folds.hpp"
#include "learning/threshold.hpp"
#include "tasks/classes/head.hpp"
#include "tasks/classes/metrics.hpp"
#include "tasks/classes/task.hpp"

// What a classifier learns: a machine for each class, against all the others.
namespace svmtool {
namespace {

void calibrate_head(const HeldOutScores& held_out, const Indices& sizes, bool balanced, ClassifierHead& head) {
  const FittedCalibration fitted = calibrate(held_out, sizes, balanced);
  head.calibration = fitted.calibration;
  // The offsets go into the biases, so that the label, the scores and the probabilities all agree.
  if (head.classes.size() == 2) {
    head.machines[0].bias += (fitted.offsets[0] - fitted.offsets[1]) / 2;
  } else {
    for (std::size_t m = 0; m < head.machines.size(); ++m) head.machines[m].bias += fitted.offsets[m];
  }
}

/// The threshold for `positive`. The machine's bias has grown by `shift` since it gave the held-out decisions.
Alarm fit_alarm(const Fitting& fitting, ClassId positive, double shift) {
  if (!fitting.options.miss_rate) return {positive};
  const Indices units = select(fitting.set.data.related.units, select(fitting.set.rows, fitting.held_out->samples));
  Alarm alarm = alarm_for_miss_rate(*fitting.held_out, units, positive, *fitting.options.miss_rate);
  alarm.threshold += positive == 0 ? shift : -shift;
  return alarm;
}

ClassCounts held_out_counts(const HeldOutScores& held_out) {
  const Indices zeros(held_out.scores.cols());
  ClassCounts counts{zeros, zeros, zeros};
  for (std::size_t i = 0; i < held_out.labels.size(); ++i) {
    const std::size_t predicted = argmax(held_out.scores.row(i));
    ++counts.sizes[held_out.labels[i]];
    ++counts.predicted[predicted];
    counts.right[predicted] += predicted == held_out.labels[i] ? 1 : 0;
  }
  return counts;
}

class ClassTargets : public Targets {
 public:
  ClassTargets(std::vector<ClassId> classes, std::size_t count) : classes_(std::move(classes)), count_(count) {}

  [[nodiscard]] TargetsPointer subset(std::span<const std::size_t> positions) const override {
    return std::make_shared<ClassTargets>(select(classes_, positions), count_);
  }

  [[nodiscard]] std::size_t machine_count() const override { return svmtool::machine_count(count_); }
  [[nodiscard]] std::size_t score_count() const override { return count_; }
  void complete(Matrix<double>& scores) const override {
    for (std::size_t i = 0; i < scores.rows(); ++i) complete_scores(scores.row(i));
  }
  [[nodiscard]] Problem problem(std::size_t machine, const TrainingOptions& options) const override {
    return one_against_rest(classes_, count_, static_cast<ClassId>(machine), options.balanced);
  }

  /// The number of wrong answers in each class. Counting first makes equal errors exactly equal, so that ties are seen.
  [[nodiscard]] Mistakes mistakes(const Matrix<double>& scores) const override {
    Mistakes wrong(count_);
    for (std::size_t i = 0; i < classes_.size(); ++i)
      wrong[classes_[i]] += argmax(scores.row(i)) != classes_[i] ? 1 : 0;
    return wrong;
  }

  /// The share that is wrong; if `balanced`, the mean of that share over the classes.
  [[nodiscard]] double error(const Mistakes& mistakes, bool balanced) const override {
    const Indices members = sizes();
    double sum = 0;
    for (std::size_t c = 0; c < count_; ++c)
      sum += balanced && members[c] > 0 ? mistakes[c] / static_cast<double>(members[c]) : mistakes[c];
    return sum / static_cast<double>(balanced ? count_ - std::ranges::count(members, 0) : classes_.size());
  }

  [[nodiscard]] double margin_loss(const Matrix<double>& scores, bool balanced) const override {
    const std::vector<double> weights = sample_weights(classes_, count_, balanced);
    double sum = 0;
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      // A sample of a class that the fold lacks is wrong anyway, and would only reward timid decisions.
      if (scores(i, classes_[i]) <= kNever) continue;
      for (std::size_t c = 0; c < count_; ++c) sum += squared_hinge(scores(i, c), classes_[i] == c, weights[i]);
    }
    return sum / static_cast<double>(count_);
  }

  /// The cross-entropy of the softmax. A little of each label goes to all classes, which keeps the scores bounded.
  double descent_loss(std::size_t position, std::span<double> scores) const override {
    constexpr double kSmoothing = 0.05;
    const std::vector<double> probabilities = softmax(scores, 1);
    for (std::size_t c = 0; c < count_; ++c)
      scores[c] =
          probabilities[c] - kSmoothing / static_cast<double>(count_) - (c == classes_[position] ? 1 - kSmoothing : 0);
    return -std::log(probabilities[classes_[position]] + 1e-30);
  }

  [[nodiscard]] std::vector<ClassId> strata() const override { return classes_; }
  [[nodiscard]] std::vector<Partition> partitions() const override { return {class_members(classes_, count_)}; }
  [[nodiscard]] Indices sizes() const override { return class_sizes(classes_, count_); }

  /// Each class needs a sample for each fold, and two at the least.
  void require_enough(const LabelledData& data, std::size_t folds) const override {
    const Features& features = data.features;
    const Indices sizes = class_sizes(select(classes_, data.rows), count_);
    const std::size_t smallest = std::ranges::min_element(sizes) - sizes.begin();
    const std::size_t least = std::max<std::size_t>(folds, 2);
    // Marked regions are often few, and a warning then says what that does to the error.
    if (sizes[smallest] >= least || features.has_regions()) return;
    const std::string name = in_quotes(data.names[smallest]);
    if (std::ranges::count(classes_, smallest) >= static_cast<std::ptrdiff_t>(least)) {
      throw Error(
          fmt::format("too few images of the class {} are left, since the others also have another label", name),
          "remove the copies that are wrong; or, if an image truly has several labels, use `task` multi-label");
    }
    throw Error(
        fmt::format("class {} has {}, but {} needs at least {}", name, count_of(sizes[smallest], features.noun()),
                    folds == 0 ? "training" : fmt::format("{}-fold cross-validation", folds), least),
        fmt::format("add {}s to {}{}", features.noun(), name, sizes[smallest] < 2 ? ", or remove that class" : ""),
        {sizes[smallest] < 2 ? Diagnosis::Other : Diagnosis::TooManyFolds, std::to_string(sizes[smallest])});
  }

  void warn_of_scarce(const LabelledData& data, std::size_t folds, Observer& observer) const override {
    if (folds == 2 && std::ranges::min(sizes()) < 4)
      observer.warning({"some folds train on one sample of a class, which is too few to choose parameters by"});
    folds = std::max<std::size_t>(folds, 2);
    const std::vector<Indices> members = class_members(classes_, count_);
    std::vector<std::string> scarce;
    for (std::size_t c = 0; c < count_; ++c) {
      const Indices units = select(data.related.units, members[c]);
      if (first_of_each(units).size() < std::min(folds, units.size())) scarce.push_back(data.names[c]);
    }
    if (scarce.empty()) return;
    const bool are_regions = data.features.has_regions();
    observer.warning(
        {fmt::format("fewer than {} {} in {}: such a class is missing from some folds, which distorts the error{}",
                     folds, are_regions ? "separate regions" : "groups or distinct samples", list_some(scarce),
                     are_regions ? "; mark more regions of it, far apart" : "")});
  }

  [[nodiscard]] HeadPointer make_head(KernelMachines machines, const Fitting& fitting) const override {
    const TrainingOptions& options = fitting.options;
    auto head = std::make_shared<ClassifierHead>(fitting.set.data.task, fitting.set.data.names, std::move(machines));
    const double raw_bias = head->machines[0].bias;
    if (fitting.held_out != nullptr) calibrate_head(*fitting.held_out, sizes(), options.balanced, *head);
    if (options.positive)
      head->alarm =
          fit_alarm(fitting, positive_class(head->classes, *options.positive), head->machines[0].bias - raw_bias);
    if (fitting.observer == nullptr || fitting.held_out == nullptr) return head;
    head->references = class_references(fitting.set, options.seed);
    // Tuning holds out so few of a rare class that missing them all shows nothing.
    warn_of_idle_model(held_out_counts(*fitting.held_out), head->classes, options.balanced, *fitting.observer,
                       fitting.set.data.is_tuned() ? kHandful : 1);
    return head;
  }

 private:
  std::vector<ClassId> classes_;
  std::size_t count_;
};

}  // namespace

TargetsPointer class_targets(std::span<const Sample> samples, std::span<const std::string> names) {
  return std::make_shared<ClassTargets>(number_classes(samples).ids, names.size());
}

}  // namespace svmtool
