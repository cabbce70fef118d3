#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "document/document.hpp"
#include "document/json.hpp"
#include "features/feature_graph.hpp"
#include "features/vector_extractor.hpp"
#include "io/container.hpp"
#include "related/seen.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/training.hpp"

// A model is an extractor and a head. The head is all that a task has learned: it answers, describes and stores itself.
namespace svmtool {

class Task;
class Head;
struct AnswerFormat;
using HeadPointer = std::shared_ptr<const Head>;

/// How a network was tuned.
struct TuningRecord {
  double epochs = 0;
  Flips flips = Flips::None;
  std::size_t held_out = 0;  ///< The training images that it never saw, on which the model was chosen and calibrated.
};

/// The names of the `Flips`, in their order.
constexpr std::array kFlipsNames{"none", "mirror", "all"};
inline const char* flips_name(Flips flips) { return kFlipsNames.at(static_cast<std::size_t>(flips)); }

inline OrderedJson tuning_json(const TuningRecord& tuning) {
  return {{"epochs", tuning.epochs}, {"flips", flips_name(tuning.flips)}, {"held_out", tuning.held_out}};
}

/// How a model came about. Prediction does not depend on it.
struct TrainingRecord {
  std::string release;
  std::string solver;  ///< "libsvm" or "blocks".
  double cost = 1;
  std::optional<double> mix;  ///< See `TrainingOptions`. Set if the features have both a network and other descriptors.
  bool balanced = false;
  std::uint64_t seed = 0;
  double validation_error = 0;
  Indices class_sizes;          ///< How many training samples have each class or label. Empty for a regression.
  std::string target_column{};  ///< See `Features`.
  SeenSamples seen{};
  std::optional<TuningRecord> tuning{};
  bool automatic = false;                        ///< Whether "auto" chose the features.
  std::map<std::string, std::string> options{};  ///< See `Model::with_recorded_options`.
};

/// The decision threshold of a model of two classes: a sample that scores above `threshold` is `positive`.
struct Alarm {
  ClassId positive = 0;
  double threshold = 0;
  /// What the threshold was chosen for, if anything: the share of false alarms for good parts, or else of misses.
  std::optional<double> rate{};
  std::size_t held_out = 0;              ///< The number of samples that the threshold was chosen on.
  std::optional<double> false_alarms{};  ///< What a threshold for misses cost on the other held-out samples.
};

struct Model::Contents {
  VectorExtractor extractor;
  HeadPointer head;
  TrainingRecord record;
};

class Head {
 public:
  /// Receives the predictions of the samples from `first` on. That of an unreadable sample has its failure.
  using Receiver =
      std::function<void(std::size_t first, std::span<const Reading> readings, std::span<Prediction> predictions)>;

  Head(const Task& owner, std::vector<std::string> names) : task(&owner), classes(std::move(names)) {}
  virtual ~Head() = default;

  const Task* task;
  std::vector<std::string> classes;  ///< The classes or labels, sorted by name.
  std::optional<Alarm> alarm{};

  /// Reads `samples` on all cores, and hands on their predictions in batches, in order. `extractor` is the model's.
  virtual void predict_images(std::span<const Sample> samples, const VectorExtractor& extractor,
                              const PassOptions& options, const Receiver& receive, Observer& observer) const = 0;
  [[nodiscard]] virtual std::unique_ptr<AnswerFormat> answer_format(const PredictionWriter::Options& options) const = 0;
  [[nodiscard]] virtual bool gives_confidence() const { return false; }
  [[nodiscard]] virtual bool gives_novelty() const { return false; }

  /// Throws a UsageError if the head has nothing to draw on the images that it answers.
  virtual void require_drawable(const FeatureSpace& /*space*/) const {}
  /// The size of the image on which `prediction` can be drawn. Empty if it has nothing to draw.
  [[nodiscard]] virtual cv::Size drawn_size(const Prediction& /*prediction*/) const { return {}; }
  /// The image of `sample` as 8-bit BGR, at most `max_side` pixels a side, with `prediction` drawn over it.
  [[nodiscard]] virtual cv::Mat draw(const Sample& /*sample*/, const Prediction& /*prediction*/,
                                     int /*max_side*/) const {
    return {};
  }

  /// A copy with another threshold. Only a task that has the setting `threshold` is asked.
  [[nodiscard]] virtual HeadPointer with_threshold(double /*threshold*/,
                                                   const std::optional<std::string>& /*positive*/) const {
    return nullptr;
  }
  /// A copy that reads images with other `settings`. Null if the head leaves reading to the model's extractor.
  [[nodiscard]] virtual HeadPointer with_settings(const ExtractorSettings& /*settings*/) const { return nullptr; }

  /// Sets header["head"] to one of the task's `heads`, and adds what the task's `read_head` needs.
  virtual void write(nlohmann::json& header, ContainerWriter& file) const = 0;
  /// Writes the whole way from the input to the answer into `graph`, for an export. By default, it refuses.
  virtual void write_graph(Graph& graph, const FeatureSpace& space, const NetworkLoader& network) const;
  /// The length of the record's `class_sizes`.
  [[nodiscard]] virtual std::size_t counted_classes() const { return classes.size(); }
  [[nodiscard]] virtual std::size_t training_samples(const TrainingRecord& record) const {
    return record.seen.content.size();
  }

  /// The kind of model in a few words, such as "deep features, log kernel".
  [[nodiscard]] virtual std::string short_name(const FeatureSpace& space) const = 0;
  /// The training data in a few words, such as "1000 images in 10 classes".
  [[nodiscard]] virtual std::string trained_on(const Model::Contents& model) const = 0;
  virtual void add_figures(const Model::Contents& model, Figures& figures) const = 0;
  /// A table with a row for each class, or an empty one.
  [[nodiscard]] virtual Table class_table(const TrainingRecord& /*record*/) const { return {}; }
  virtual void add_json(const Model::Contents& model, OrderedJson& object) const = 0;
};

inline Model make_model(FeatureSpace space, HeadPointer head, TrainingRecord record) {
  return Model(std::make_shared<const Model::Contents>(
      Model::Contents{VectorExtractor(std::move(space)), std::move(head), std::move(record)}));
}

/// The model's head if it is of that type, or else null.
template <class Type>
const Type* head_if(const Model& model) {
  return dynamic_cast<const Type*>(model.contents().head.get());
}

}  // namespace svmtool
