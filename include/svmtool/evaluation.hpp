#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/features.hpp"
#include "svmtool/prediction.hpp"

// Scoring a model on labelled data that it has not seen. `report` gives every detail, down to each sample's answer.
namespace svmtool {

/// What comes of flagging the samples that score above `threshold`.
struct RocPoint {
  double threshold = 0;
  double false_alarm_rate = 0;  ///< The share of the negative samples that is flagged.
  double miss_rate = 0;         ///< The share of the positive ones that is not.
};

/// How well answers agree with the truth, in the measures of their task.
struct Metrics {
  /// By their keys in JSON, such as "balanced_accuracy", "auroc", "r2" or "macro_f1". docs/commands.md lists them.
  std::map<std::string, double> figures{};
  /// For classes: counts of samples, with a row for each true class and a column for each predicted one.
  Matrix<std::size_t> confusion{};
  /// For two classes of which one is `positive`: the ROC curve, from flagging nothing to flagging all.
  std::vector<RocPoint> roc{};
};

struct EvaluationOptions {
  Abstention abstention{};
  /// Leave out the samples that the model was trained on, their copies, and the other samples of their groups.
  bool unseen_only = true;
  /// Of two classes, the one whose misses are counted. By default the model's own, if it has one.
  std::optional<std::string> positive{};
};

/// A paired test of a model against another, on the samples that neither was trained on.
struct ModelComparison {
  std::size_t samples = 0;
  std::size_t groups = 0;    ///< The independent observations among the samples.
  std::size_t left_out = 0;  ///< The samples that either model was trained on, or cannot read.
  /// Each model's error on these samples. A class or label that only the other model knows counts against it.
  double error = 0;
  double other_error = 0;
  double difference = 0;             ///< `error` - `other_error`: below 0, the model is ahead.
  std::optional<Interval> interval;  ///< The 95 % interval of the difference. It takes two groups.
  double p_value = 1;                ///< Two-sided.
  /// Rows of the data, the largest change first: those on which the model does better than the other, and worse. In a
  /// regression the change must exceed the mean of the two errors.
  Indices fixed;
  Indices broken;

  /// Whether the difference is more than chance, at the 5 % level.
  [[nodiscard]] bool is_real() const { return p_value < 0.05; }
};

struct ModelTest;

struct Evaluation {
  std::size_t samples = 0;           ///< How many samples were scored.
  std::size_t seen_in_training = 0;  ///< How many samples were seen in training, whether left out or not.
  double error = 0;                  ///< As training.hpp defines it for each task.
  /// The error's 95 % interval, in which a group of related samples is one observation. It takes two groups.
  std::optional<Interval> interval;
  Metrics metrics;
  std::optional<ModelComparison> comparison;  ///< From `evaluate_against`.
  std::shared_ptr<const ModelTest> test{};    ///< What `report` works from.
};

/// Adds to `memory` what scoring `model` and reporting on it need.
SVMTOOL_API FeatureBudget evaluation_budget(const Model& model, FeatureBudget memory);

/// Scores a model on labelled `data`. Classes and columns are matched by name.
SVMTOOL_API Evaluation evaluate(const Model& model, const Features& data, const EvaluationOptions& options = {},
                                Observer& observer = Observer::none());

/// Scores and compares two models on the samples that neither was trained on. Two models may need different
/// features, so `other_data` are the same samples as `other` takes them; they are paired by name.
SVMTOOL_API Evaluation evaluate_against(const Model& model, const Features& data, const Model& other,
                                        const Features& other_data, const EvaluationOptions& options = {},
                                        Observer& observer = Observer::none());

struct InspectionOptions {
  /// The class of good parts, or "none" if there are only defects. Every other class is a kind of defect. If the data
  /// have no class "good", the class that the model was trained on takes its place.
  std::string good = "good";
  /// A folder with an image for each defect that is black elsewhere: KIND/NAME_mask.png or KIND/NAME.png, or the same
  /// without KIND. By default, a `ground_truth` beside the images' `test`, if there is one, or the masks that
  /// a column names in the sheet `loading.labels_file`.
  std::optional<std::string> masks{};
  bool unseen_only = true;  ///< See `EvaluationOptions`.
  LoadOptions loading{};    ///< How images are read. The model decides how they are measured.
};

/// The test of a good-parts model.
struct Inspection {
  Features images;        ///< The images that were read and those that were skipped, without vectors.
  Evaluation evaluation;  ///< The model as a classifier of "defect" and "good". Masks add the figure "pixel_auroc".
};

/// Scores a good-parts model on labelled images. Those that cannot be read move to `skipped`.
SVMTOOL_API Inspection evaluate(const Model& model, Dataset images, const InspectionOptions& options = {},
                                Observer& observer = Observer::none());

/// Scores and compares two good-parts models on the images that neither was trained on.
SVMTOOL_API Inspection evaluate_against(const Model& model, const Model& other, Dataset images,
                                        const InspectionOptions& options = {}, Observer& observer = Observer::none());

}  // namespace svmtool
