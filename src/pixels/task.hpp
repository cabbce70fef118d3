#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "learning/intervals.hpp"
#include "learning/task.hpp"
#include "pixels/folds.hpp"
#include "pixels/learner.hpp"
#include "svmtool/pixels.hpp"

// A task that learns from marks within images. It has no Features and no answer for each sample, so it brings its own
// way to learn and to test. Folds, intervals, the model file and the frame of its reports are shared.
namespace svmtool {

struct PixelTest;

/// What a task on pixels has learned.
class PixelHead : public Head {
 public:
  PixelHead(const Task& owner, const MaskClasses& spelling, PixelView seen_by, PixelScorer scored_by);

  MaskClasses marks;
  PixelView view;
  PixelScorer scorer;

  /// What reports call one mark.
  [[nodiscard]] const char* mark_noun() const { return marks_are_dots() ? "dot" : "marked pixel"; }
  [[nodiscard]] virtual bool marks_are_dots() const { return false; }
  /// The head's answer for a whole image. Errors leave out the image's name.
  [[nodiscard]] virtual Tally tally(const Sample& image, PixelReader& reader) const = 0;
  /// Scores every mark of `data`, which must have the head's classes.
  [[nodiscard]] virtual PixelTest test(const MarkedImages& data, PixelReader& reader) const = 0;

  void predict_images(std::span<const Sample> samples, const VectorExtractor& unused, const PassOptions& options,
                      const Receiver& receive, Observer& observer) const override;
  [[nodiscard]] HeadPointer with_settings(const ExtractorSettings& settings) const final;
  /// A task's head adds its own fields after these.
  void write(nlohmann::json& header, ContainerWriter& file) const override;
  [[nodiscard]] std::size_t training_samples(const TrainingRecord& record) const override;
  [[nodiscard]] std::string short_name(const FeatureSpace& space) const override;
  [[nodiscard]] std::string trained_on(const Model::Contents& model) const override;
  void add_figures(const Model::Contents& model, Figures& figures) const override;
  [[nodiscard]] Table class_table(const TrainingRecord& record) const override;
  void add_json(const Model::Contents& model, OrderedJson& object) const override;

 protected:
  /// Reads what `write` wrote.
  PixelHead(const Task& owner, const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space);
  [[nodiscard]] virtual std::shared_ptr<PixelHead> clone() const = 0;
};

/// The `read_head` of a task whose head reads itself in a constructor.
template <class Type>
HeadPointer read_head_of(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space) {
  return std::make_shared<Type>(header, file, space);
}

/// Throws a UsageError if the model is of another task.
const PixelHead& pixel_head_of(const Model& model);

/// What one model, or the models of several folds, made of marks.
struct PixelTest {
  /// The truth of an object that was found where none is marked, and the answer for a dot that was missed.
  static constexpr ClassId kNothing = UINT32_MAX;

  /// A cell of one unit's confusion matrix: how many pixels or objects had this truth and this answer.
  struct Count {
    std::size_t image = 0;
    std::size_t unit = 0;
    ClassId truth = 0;
    ClassId predicted = 0;
    std::size_t count = 0;
    std::size_t round = 0;  ///< Its fold, counted on through the repeats. The same holds for a `Probe`.
  };
  /// The counts of one image, by unit, truth and answer.
  using ImageCounts = std::map<std::tuple<std::size_t, ClassId, ClassId>, std::size_t>;
  /// One pixel of a random sample, for which reports list the answer.
  struct Probe {
    std::size_t image = 0;
    cv::Point pixel;
    ClassId truth = 0;
    ClassId predicted = 0;
    std::size_t round = 0;
  };
  /// A window with many mistakes, and a picture that shows them.
  struct Exhibit {
    Window window;
    std::size_t mistakes = 0;
    cv::Mat picture{};
  };

  std::vector<Count> counts{};
  std::vector<Probe> probes{};
  std::vector<Exhibit> exhibits{};  ///< The worst few, the worst first.
  double tolerance = 0;             ///< How far an object may lie from its dot, in pixels.

  /// Whether a window with so many mistakes would be among the exhibits.
  [[nodiscard]] bool would_show(std::size_t mistakes) const;
  void show(Exhibit exhibit);
  void add_counts(std::size_t image, const ImageCounts& own);
  void add(PixelTest other, std::size_t round);
};

struct PixelStudy;

class PixelTask : public Task {
 public:
  struct Options {
    bool with_patches = false;
    bool balanced = false;
    std::uint64_t seed = 0;
    Effort effort{};
  };
  struct Learned {
    std::shared_ptr<const PixelHead> head;
    double validation_error = 0;
    std::vector<DrawnPixel> drawn{};     ///< The marked pixels that it was trained on.
    std::vector<std::string> unfound{};  ///< The classes in which no held-out mark was predicted correctly.
  };
  /// Marks whose runs have their units, and the fold of each unit.
  struct FoldedMarks {
    MarkedImages data;
    Units units;
    std::size_t folds = 1;
    Indices fold_of{};
  };

  using Task::Task;

  /// Divides `data` into folds, and has `learn_from` do the rest.
  [[nodiscard]] Learned learn(MarkedImages data, PixelReader& reader, const Options& options) const;

  /// For each count, whether it is wrong. Their weighted mean is the error.
  [[nodiscard]] std::vector<Observation> observe(const PixelTest& test) const;
  [[nodiscard]] virtual std::map<std::string, double> figures(const PixelStudy& study, const PixelTest& test) const = 0;
  /// The result in a sentence or two.
  [[nodiscard]] virtual std::string headline(const PixelStudy& study, const PixelTest& test,
                                             const PixelScore& score) const = 0;
  /// Adds the tables and plots, and sets the document's `numbers`.
  virtual void describe_marks(const PixelStudy& study, const PixelTest& test, Document& document) const = 0;
  virtual void add_marks_json(const PixelStudy& study, const PixelTest& test, OrderedJson& object) const = 0;
  /// How to read the exhibits.
  [[nodiscard]] virtual const char* exhibit_key() const = 0;

  /// Throws, since no sample has an answer of its own.
  [[nodiscard]] double miss(const Outcome& outcome) const final;

 protected:
  [[nodiscard]] virtual Learned learn_from(const FoldedMarks& marks, PixelReader& reader,
                                           const Options& options) const = 0;
  /// How much a right answer weighs in the error, beside a wrong one.
  [[nodiscard]] virtual double weight_of_right() const { return 1; }
};

/// A cross-validation or an evaluation, with all that its reports need.
struct PixelStudy {
  struct Row {
    PixelTest test{};
    std::vector<double> validation_errors{};  ///< One for each round of a cross-validation, as in `test_errors`.
    std::vector<double> test_errors{};
    std::optional<Model> model{};  ///< The stored model that was tested.
  };

  const PixelTask* task = nullptr;
  MaskClasses classes;
  Features images{};  ///< Only the images' samples, without vectors.
  Units units{};
  std::vector<Row> rows{};
  std::size_t folds = 0;  ///< 0 for stored models.
  std::size_t repeats = 1;
  std::uint64_t seed = 0;
  std::size_t seen = 0;  ///< The pixels or dots that a stored model was trained on.
  bool seen_are_left_out = true;
  std::map<std::string, std::size_t> unknown{};  ///< By class, the marks whose class a stored model lacks.
};

}  // namespace svmtool
