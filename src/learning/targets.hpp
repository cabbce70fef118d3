#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "data/labels.hpp"
#include "solvers/machine.hpp"
#include "svmtool/training.hpp"

namespace svmtool {

class Head;
struct KernelMachines;
struct LabelledData;
struct TrainingSet;
class Targets;
using TargetsPointer = std::shared_ptr<const Targets>;

/// Sums that say how wrong some decisions are. The sums of several folds add up.
using Mistakes = std::vector<double>;

/// Disjoint lists of samples. The samples that are in none of the lists are one more part.
using Partition = std::vector<Indices>;

/// The decision values of samples that the deciding machines had not seen.
struct HeldOutScores {
  Matrix<double> scores;        ///< samples x scores
  std::vector<ClassId> labels;  ///< The samples' strata, which for a classifier are their classes.
  Indices samples{};            ///< The samples' positions in the training set.
};

/// What a head is made from, besides its machines.
struct Fitting {
  const TrainingSet& set;
  const TrainingOptions& options;
  const HeldOutScores* held_out;  ///< Null if the head need not be calibrated.
  double validation_error;
  /// Null for a head that only answers one fold. The head of a model that will be kept may tell it of weaknesses.
  Observer* observer;
};

/// What kernel machines are to learn of some samples: which machines to train, how wrong their decisions are, and how
/// they become a head. The search and the fit know nothing else of a task.
class Targets {
 public:
  virtual ~Targets() = default;

  [[nodiscard]] virtual TargetsPointer subset(std::span<const std::size_t> positions) const = 0;
  /// A subset that one model is trained on, so that anything fitted to the targets is fitted to these alone.
  [[nodiscard]] virtual TargetsPointer training_part(std::span<const std::size_t> positions) const {
    return subset(positions);
  }

  /// A sample gets `score_count` scores: the decision of each machine, and what `complete` adds to those.
  [[nodiscard]] virtual std::size_t machine_count() const { return 1; }
  [[nodiscard]] virtual std::size_t score_count() const { return machine_count(); }
  virtual void complete(Matrix<double>& /*scores*/) const {}
  [[nodiscard]] virtual Problem problem(std::size_t machine, const TrainingOptions& options) const = 0;

  /// How wrong `scores` are, which have a row for each sample.
  [[nodiscard]] virtual Mistakes mistakes(const Matrix<double>& scores) const = 0;
  /// The error that `mistakes` on all these samples amount to.
  [[nodiscard]] virtual double error(const Mistakes& mistakes, bool balanced) const = 0;
  /// A smooth loss, summed over the samples, which breaks ties in the error.
  [[nodiscard]] virtual double margin_loss(const Matrix<double>& scores, bool balanced) const = 0;

  /// What tuning a network minimises. Returns the loss of the `scores` of the sample at `position`, which are as
  /// `mistakes` takes them, and replaces them by its gradient.
  virtual double descent_loss(std::size_t /*position*/, std::span<double> /*scores*/) const {
    throw UsageError("this task cannot tune a network", "use `features` deep");
  }

  /// For each sample, a number from 0 that folds should share evenly: its class, say, or a band of its value.
  [[nodiscard]] virtual std::vector<ClassId> strata() const = 0;
  /// What a useful feature tells apart. Bands are weighted by how well they do.
  [[nodiscard]] virtual std::vector<Partition> partitions() const { return {}; }
  /// How many samples have each class or label.
  [[nodiscard]] virtual Indices sizes() const { return {}; }

  /// Throws unless `data`, whose targets these are, have enough samples for `folds` folds; 0 stands for training.
  virtual void require_enough(const LabelledData& data, std::size_t folds) const;
  /// Warns of targets that are too rare for `folds` folds.
  virtual void warn_of_scarce(const LabelledData& /*data*/, std::size_t /*folds*/, Observer& /*observer*/) const {}

  [[nodiscard]] virtual std::shared_ptr<const Head> make_head(KernelMachines machines,
                                                              const Fitting& fitting) const = 0;
};

/// weight x max(0, 1 - y f)² for a `decision` f on a sample that is on its positive side, or not. The cap keeps one
/// wild decision from drowning the rest.
inline double squared_hinge(double decision, bool is_positive, double weight = 1) {
  const double shortfall = std::clamp(1 - (is_positive ? decision : -decision), 0.0, 3.0);
  return weight * shortfall * shortfall;
}

/// A weight for each sample, with a mean of 1. If `balanced`, every class that is present has the same total.
inline std::vector<double> sample_weights(std::span<const ClassId> labels, std::size_t class_count, bool balanced) {
  std::vector<double> weights(labels.size(), 1);
  if (!balanced) return weights;
  const std::vector<std::size_t> sizes = class_sizes(labels, class_count);
  const std::size_t present = class_count - std::ranges::count(sizes, 0);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    weights[i] = static_cast<double>(labels.size()) / static_cast<double>(present * sizes[labels[i]]);
  }
  return weights;
}

}  // namespace svmtool
