#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "document/wording.hpp"
#include "learning/head.hpp"
#include "learning/outcome.hpp"
#include "learning/targets.hpp"

// A task is one job that a model can do, such as naming a class or estimating a number. Folds, the search, intervals,
// the model file and the reports know a task only by what is declared here. src/tasks has a folder for each, and
// docs/architecture.md says how to add one.
namespace svmtool {

/// What a task's error is called, and how it is written.
struct ErrorUnit {
  const char* noun = "error";
  bool is_share = true;      ///< A share is shown in percent. Any other error is in the targets' own units.
  const char* meaning = "";  ///< Completes "NOUN is ...", where the noun does not explain itself.

  /// "error %", over a column of `text`.
  [[nodiscard]] std::string title() const { return noun + std::string(is_share ? " %" : ""); }
  /// "17.90"
  [[nodiscard]] std::string text(double error, int decimals = 2) const {
    return is_share ? percent(error, decimals) : number_to(error, error);
  }
  /// "17.9 %"
  [[nodiscard]] std::string amount(double error, int decimals = 1) const {
    return text(error, decimals) + (is_share ? " %" : "");
  }
  /// " (95 % interval 15.6 to 20.4)", or nothing.
  [[nodiscard]] std::string aside(const std::optional<Interval>& interval) const {
    return interval ? fmt::format(" (95 % interval {} to {})", text(interval->low, 1), text(interval->high, 1)) : "";
  }
  /// The `meaning` as a sentence with a space before it, or nothing.
  [[nodiscard]] std::string explanation() const {
    return *meaning == '\0'
               ? ""
               : fmt::format(" {} is {}.", std::string_view(noun) == "error" ? "The error" : noun, meaning);
  }
  /// The rough standard error of an `error` that was measured on `samples`.
  [[nodiscard]] double noise(double error, std::size_t samples) const {
    return std::sqrt((is_share ? error * (1 - error) : error * error / 2) / static_cast<double>(samples));
  }
};

/// The differences between tasks that a plain value can state.
struct TaskTraits {
  /// A column of the error table: one of the task's `Metrics::figures`.
  struct Score {
    const char* key;
    const char* title;
    std::string (*text)(double) = [](double value) { return percent(value, 2); };
  };

  std::vector<std::string> heads{};  ///< The names under which model files store the task's heads.
  /// Reads what `Head::write` wrote, and throws through `file` unless it is safe to use.
  HeadPointer (*read_head)(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space){};
  /// What kernel machines are to learn of `samples`, whose classes or labels are `names`. Null if the task has no use
  /// for feature vectors.
  TargetsPointer (*read_targets)(std::span<const Sample> samples, std::span<const std::string> names){};
  const char* kernels = "log";  ///< What is searched where the user has said nothing about kernels.
  ErrorUnit unit{};
  std::vector<Score> scores{};
  /// The error is taken at each fold's best thresholds. So it cannot see a machine's bias, and the head gives no
  /// answer until it is calibrated.
  bool fits_thresholds = false;
  /// The error is a mean over labels, of which a single fold may lack the rare ones. So folds are pooled.
  bool pools_folds = false;
  /// The calibration needs machines that lack a tenth of the samples. Those of the search lack a third, and err so much
  /// more than the final machine that intervals would be too wide.
  bool needs_close_folds = false;
  /// Each sample is in one class, and those classes are the strata. Balancing then weighs all strata alike, and ordered
  /// folds always cut each stratum by itself.
  bool strata_are_classes = false;
  /// Where neighbours in name order are found to be alike, folds cut each stratum by itself, and not the whole list.
  bool orders_strata_if_found = true;
  /// How far tuning may crop, turn and relight an image before its target changes, from 0 to 1.
  double distortion = 1;
  /// The usual size of the scores that `Targets::descent_loss` takes, beside that of a classifier's logits.
  double score_size = 1;
  /// The memory that an outcome takes for each class or label.
  std::size_t outcome_bytes_per_class = 0;
  /// What a page says to check before trusting a cross-validation on whole images. Empty for nothing.
  const char* caution = "";
};

/// How the answers of one model are shown: as lines, and on a page. The path and any failure are added by the caller.
struct AnswerFormat {
  struct Heading {
    std::string title;
    std::size_t width = 0;
    bool is_number = true;
  };
  /// An answer's place on a page.
  struct Exhibit {
    std::string gallery;
    double rank = 0;  ///< The lowest is shown first.
    std::string caption{};
    std::string detail{};
  };

  virtual ~AnswerFormat() = default;

  std::vector<Heading> headings;         ///< The columns for a terminal, before the path.
  std::vector<std::string> csv_columns;  ///< All of them, with "path" first and "error" anywhere.
  std::string order;                     ///< A sentence on what a gallery shows first.
  Galleries::Layout layout = Galleries::Stacked;

  /// Whether `prediction` is of the kind that this format shows.
  [[nodiscard]] virtual bool accepts(const Prediction& prediction) const = 0;

  /// A cell for each of `headings`, and then whatever follows the path.
  [[nodiscard]] virtual std::vector<std::string> table_cells(const Answer& answer) const = 0;
  /// A cell for each of `csv_columns` but the path and the error.
  [[nodiscard]] virtual std::vector<std::string> csv_cells(const Answer& answer) const = 0;
  virtual void add_json(const Answer& answer, OrderedJson& line) const = 0;
  [[nodiscard]] virtual Exhibit exhibit(const Prediction& prediction) const = 0;
};

class Task : public TaskInfo, public TaskTraits {
 public:
  /// Throws std::logic_error if `traits` lack what every model of the task needs.
  Task(TaskInfo info, TaskTraits traits);
  virtual ~Task() = default;

  /// Throws a UsageError if `setting` is `given`, and is not among the task's `settings`.
  void require_use_of(const std::string& setting, bool given = true) const;

  // Measuring. There is always at least one outcome.

  /// How wrong one answer is.
  [[nodiscard]] virtual double miss(const Outcome& outcome) const = 0;
  /// The order in which reports show mistakes, the greatest first. By default, it is the miss.
  [[nodiscard]] virtual double badness(const Outcome& outcome) const { return miss(outcome); }
  /// By default, the mean miss.
  [[nodiscard]] virtual double error(std::span<const Outcome> outcomes) const;
  /// What each of `own` adds to its error, beside a model that made `other` of the same samples. The mean of
  /// losses(a, b) - losses(b, a) is exactly the error of a less that of b, and a sample on which they agree adds
  /// nothing. The mean of losses(a, a) varies as the error of a does: that is the delta method.
  [[nodiscard]] virtual std::vector<double> losses(std::span<const Outcome> own, std::span<const Outcome> other) const;
  /// The error's 95 % interval, with each group of related samples as one observation. It takes two groups.
  [[nodiscard]] virtual std::optional<Interval> error_interval(const ModelTest& test) const;
  /// The error's interval for any `outcomes`. `units` has the group of each sample of the data.
  [[nodiscard]] std::optional<Interval> interval_of(std::span<const Outcome> outcomes, const Indices& units) const;
  [[nodiscard]] virtual Metrics metrics(const Trial& /*trial*/) const { return {}; }
  /// Puts the outcomes of two models on the same samples in common terms, where the models know different classes.
  virtual void align(Trial& /*a*/, Trial& /*b*/, std::span<const Sample> /*samples*/) const {}
  /// Warns of what the error does not show.
  virtual void warn(const Features& /*data*/, const Trial& /*trial*/, Observer& /*observer*/) const {}

  // Reporting. The defaults give the error, the metrics' figures and the worst answers.

  /// What to expect on new samples, in words for anyone, from the `error` and its `interval`. A page opens with it.
  [[nodiscard]] virtual std::string outlook(const Features& data, const Trial& trial, double error,
                                            const std::optional<Interval>& interval) const;
  /// Says where the answers go wrong. `subject` names a row of the error table, and is empty for a stored model.
  virtual void describe(const Features& data, const Trial& trial, const std::string& subject, Document& document) const;
  /// The scores of a stored model, in a few sentences.
  [[nodiscard]] virtual std::string summary(const Features& data, const ModelTest& test) const;
  /// Adds the details of a stored model's test, which follow its summary, and sets the document's `numbers`.
  virtual void describe_test(const Features& data, const ModelTest& test, Document& document) const;
  /// Adds to the `outcomes` of a fold what a page shows beside its mistakes, while the fold's training set is at hand.
  virtual void add_insights(const TrainingSet& /*set*/, std::span<Outcome> /*outcomes*/) const {}
  /// Adds the task's name and its own settings to the options of a cross-validation.
  virtual void add_options_json(const TrainingOptions& /*options*/, OrderedJson& object) const {
    object["task"] = name;
  }
  /// Adds the task's keys to a row of the error table.
  virtual void add_folds_json(const Trial& trial, OrderedJson& row) const;
  virtual void add_test_json(const Features& data, const ModelTest& test, OrderedJson& object) const;
  /// Adds to a stored model's prediction whatever it has besides the answer.
  virtual void add_outcome_json(const Outcome& /*outcome*/, OrderedJson& /*entry*/) const {}
};

inline const Task& task_of(const Model& model) { return *model.contents().head->task; }

/// `outcomes` with the greatest `key` first, and each sample once.
std::vector<const Outcome*> rank_outcomes(std::vector<const Outcome*> outcomes,
                                          const std::function<double(const Outcome&)>& key);

/// The wrong ones of `outcomes`, ranked by their `badness`.
std::vector<const Outcome*> worst_first(const Task& task, std::span<const Outcome> outcomes);

}  // namespace svmtool
