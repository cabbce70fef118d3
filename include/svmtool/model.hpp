#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/extractor.hpp"

namespace svmtool {

/// One job that a model can do.
struct TaskInfo {
  std::string name;        ///< "classes", "regression", "multi-label", "good parts", "segmentation" or "count".
  std::string model_noun;  ///< "a classifier", for messages.
  TargetKind targets = TargetKind::Class;
  /// Some settings suit only some tasks, such as `epsilon` or `min_confidence`. These are the ones that suit this task.
  std::set<std::string> settings{};
  bool sees_images = false;  ///< It learns from the images themselves, and not from Features.
  bool sees_pixels = false;  ///< It learns from marks within those images: see pixels.hpp.
};

/// All tasks. The first one that takes some kind of target is the default for that kind.
SVMTOOL_API std::vector<const TaskInfo*> tasks();

/// The whole way from an image to an answer: an extractor's settings, and a head that was learned on its features.
/// A Model never changes, so copies are cheap and any number of threads may use one at once.
class SVMTOOL_API Model {
 public:
  /// Defined inside the library.
  struct Contents;
  explicit Model(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  /// Whatever the file holds, this either throws an Error that names it, or returns a model that is safe to use.
  [[nodiscard]] static Model load(const std::string& path);
  /// Loads a model within `memory`, whose `held` grows by what the model takes.
  [[nodiscard]] static Model load(const std::string& path, FeatureBudget& memory);
  /// Replaces the file at `path` only when the new one is complete.
  void save(const std::string& path) const;

  /// Writes one ONNX file that leads from pixels, or a table's features, to the answer: see docs/onnx.md. Throws a
  /// UsageError if ONNX cannot compute the model. `network` says where the weights are, if they have moved.
  void export_onnx(const std::string& path, const std::optional<std::string>& network = {},
                   Observer& observer = Observer::none()) const;

  /// The same model with its network's weights inside, so that it works on a machine that is offline.
  [[nodiscard]] Model self_contained(Observer& observer = Observer::none()) const;

  /// The same model with another threshold. A classifier must have two classes, and needs `positive` unless it has a
  /// positive class already.
  [[nodiscard]] Model with_threshold(double threshold, const std::optional<std::string>& positive = {}) const;

  /// A copy that also records some `options` of its training, which change no answer. The model's report lists them,
  /// so that a later training can repeat them.
  [[nodiscard]] Model with_recorded_options(std::map<std::string, std::string> options) const;

  [[nodiscard]] const TaskInfo& task() const;
  [[nodiscard]] const FeatureSpace& space() const;
  /// The classes or labels, sorted by name. A regression has none, and a good-parts model has "defect" and "good".
  [[nodiscard]] const std::vector<std::string>& classes() const;
  /// The class that the model looks out for, if it has one. A sample gets it if its score is above the `threshold`.
  [[nodiscard]] std::optional<ClassId> positive() const;
  [[nodiscard]] double threshold() const;
  [[nodiscard]] bool gives_confidence() const;
  [[nodiscard]] bool gives_novelty() const;
  /// The column of a table that a regression learned, unless that was named label.
  [[nodiscard]] const std::string& target_column() const;

  /// The path that it was loaded from, for reports to name; else empty.
  [[nodiscard]] const std::string& source() const { return source_; }

  [[nodiscard]] const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const Contents> contents_;
  std::string source_;
};

}  // namespace svmtool
