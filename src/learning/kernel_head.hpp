#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/progress.hpp"
#include "features/weighting.hpp"
#include "learning/head.hpp"
#include "learning/task.hpp"
#include "solvers/machine.hpp"

namespace svmtool {

/// Trained machines that share one kernel and one store of support vectors.
struct KernelMachines {
  Weighting weighting;
  Kernel kernel;
  Vectors support_vectors;        ///< The weighted vectors, each stored once however many machines use it.
  std::vector<Machine> machines;  ///< Their `support` names rows of `support_vectors`.

  [[nodiscard]] bool converged() const { return std::ranges::all_of(machines, &Machine::converged); }
  /// The decision values for a batch of `weighted` samples, as machines x samples.
  [[nodiscard]] Matrix<double> decisions(VectorsView weighted) const;
};

/// The head of every task that learns from feature vectors. The task says how decisions become an answer.
class KernelHead : public Head, public KernelMachines {
 public:
  KernelHead(const Task& owner, std::vector<std::string> names, KernelMachines trained)
      : Head(owner, std::move(names)), KernelMachines(std::move(trained)) {}

  /// Turns one sample's `scores` into its answer. They start with each machine's decision, and have room for each
  /// class.
  [[nodiscard]] virtual Prediction answer(std::vector<double> scores) const = 0;
  /// Adds the answer to the outputs of an exported graph. By default it adds the `decisions`, batch x machines.
  virtual void write_answer(const Symbol& decisions) const {
    decisions.graph->output("scores", decisions, {std::ssize(machines)});
  }
  virtual void add_novelty(VectorsView /*weighted*/, std::span<Prediction> /*predictions*/) const {}

  [[nodiscard]] bool gives_evidence(const FeatureSpace& space) const {
    return space.has_network() && kernel.type->slope != nullptr;
  }

  /// Answers `rows` of the unweighted `features`, in which the model's blocks are `part`, on all cores.
  [[nodiscard]] std::vector<Prediction> predict(VectorsView features, std::span<const std::size_t> rows,
                                                const Subspace& part) const;
  /// Answers any number of rows, a few at a time so that their scores take little memory, and hands each to `take`.
  void predict(VectorsView features, std::span<const std::size_t> rows, const Subspace& part,
               const std::function<void(std::size_t row, Prediction&)>& take, Progress* progress = nullptr) const;
  /// Answers `rows` of `data`, and sets each answer against its target.
  [[nodiscard]] std::vector<Outcome> outcomes(const Features& data, std::span<const std::size_t> rows,
                                              const Subspace& part, Progress* progress = nullptr) const;

  void predict_images(std::span<const Sample> samples, const VectorExtractor& extractor, const PassOptions& options,
                      const Receiver& receive, Observer& observer) const override;
  void require_drawable(const FeatureSpace& space) const override;
  /// Writes the classes and the machines, under the first of the task's `heads`.
  void write(nlohmann::json& header, ContainerWriter& file) const override;
  void write_graph(Graph& graph, const FeatureSpace& space, const NetworkLoader& network) const override;
  [[nodiscard]] std::string short_name(const FeatureSpace& space) const override;
  [[nodiscard]] std::string trained_on(const Model::Contents& model) const override;
  void add_figures(const Model::Contents& model, Figures& figures) const override;
  void add_json(const Model::Contents& model, OrderedJson& object) const override;
};

/// Throws a UsageError if the model learned from images themselves, and so has no kernel.
const KernelHead& kernel_head(const Model& model);

/// These read what `KernelHead::write` wrote: from `least` to `most` classes, and `count` machines.
std::vector<std::string> read_classes(const nlohmann::json& header, const ContainerReader& file, std::size_t least,
                                      std::size_t most);
KernelMachines read_machines(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space,
                             std::size_t count);

/// Packs `samples`, dense or sparse like a model's `stored` vectors, to be measured against those. The stored vectors
/// are never packed, so a model is ready as soon as it is read, and is held once.
PackedRows packed_like(VectorsView stored, VectorsView samples);

}  // namespace svmtool
