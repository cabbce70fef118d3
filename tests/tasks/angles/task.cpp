#include "tasks/angles/task.hpp"

#include <numbers>

#include "base/indices.hpp"
#include "tasks/regression/task.hpp"

namespace svmtool::test {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

/// Two machines learn the cosine and the sine.
double direction(double cosine, double sine) { return std::fmod(std::atan2(sine, cosine) / kDegree + 360, 360); }
double turn_between(double a, double b) { return std::abs(std::remainder(a - b, 360)); }

class AngleHead : public KernelHead {
 public:
  using KernelHead::KernelHead;

  [[nodiscard]] Prediction answer(std::vector<double> scores) const override {
    return {Estimate{direction(scores[0], scores[1]), {0, 360}}};
  }
  [[nodiscard]] std::unique_ptr<AnswerFormat> answer_format(
      const PredictionWriter::Options& /*options*/) const override {
    return estimate_format();
  }
};

class AngleTargets : public Targets {
 public:
  explicit AngleTargets(std::vector<double> angles) : angles_(std::move(angles)) {}

  [[nodiscard]] TargetsPointer subset(std::span<const std::size_t> positions) const override {
    return std::make_shared<AngleTargets>(select(angles_, positions));
  }
  [[nodiscard]] std::size_t machine_count() const override { return 2; }
  [[nodiscard]] Problem problem(std::size_t machine, const TrainingOptions& /*options*/) const override {
    Problem problem{.targets = angles_, .epsilon = 0.01};
    for (double& target : problem.targets)
      target = machine == 0 ? std::cos(target * kDegree) : std::sin(target * kDegree);
    return problem;
  }
  [[nodiscard]] Mistakes mistakes(const Matrix<double>& scores) const override {
    double sum = 0;
    for (std::size_t i = 0; i < angles_.size(); ++i)
      sum += turn_between(direction(scores(i, 0), scores(i, 1)), angles_[i]);
    return {sum};
  }
  [[nodiscard]] double error(const Mistakes& mistakes, bool /*balanced*/) const override {
    return mistakes[0] / static_cast<double>(angles_.size());
  }
  [[nodiscard]] double margin_loss(const Matrix<double>& scores, bool /*balanced*/) const override {
    return mistakes(scores)[0];
  }
  [[nodiscard]] std::vector<ClassId> strata() const override { return std::vector<ClassId>(angles_.size()); }
  [[nodiscard]] HeadPointer make_head(KernelMachines machines, const Fitting& /*fitting*/) const override {
    return std::make_shared<AngleHead>(angles_task(), std::vector<std::string>(), std::move(machines));
  }

 private:
  std::vector<double> angles_;
};

TargetsPointer angle_targets(std::span<const Sample> samples, std::span<const std::string> /*names*/) {
  std::vector<double> angles(samples.size());
  std::ranges::transform(samples, angles.begin(), [](const Sample& one) { return std::get<double>(one.target); });
  return std::make_shared<AngleTargets>(angles);
}

HeadPointer read_angle_head(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space) {
  return std::make_shared<AngleHead>(angles_task(), read_classes(header, file, 0, 0),
                                     read_machines(header, file, space, 2));
}

class AnglesTask : public Task {
 public:
  AnglesTask()
      : Task({"angles", "a model of angles", TargetKind::Number}, {.heads = {"angles"},
                                                                   .read_head = read_angle_head,
                                                                   .read_targets = angle_targets,
                                                                   .unit = {"turn", /*is_share=*/false}}) {}

  [[nodiscard]] double miss(const Outcome& outcome) const override {
    return turn_between(outcome.of_number().truth, outcome.of_number().estimate.value);
  }
};

}  // namespace

const Task& angles_task() {
  static const AnglesTask task;
  return task;
}

}  // namespace svmtool::test
