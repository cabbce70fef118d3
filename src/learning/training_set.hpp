#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "features/weighting.hpp"
#include "learning/grid_point.hpp"
#include "learning/task.hpp"

namespace svmtool {

/// Two ascending lists of positions, which together cover all.
struct Fold {
  Indices training;
  Indices held_out;
};

/// A data set with what learning needs to know of its samples. `features` must outlive it.
struct LabelledData {
  /// Throws if there is nothing to learn: one target, or samples that are all the same.
  LabelledData(const Features& data, const Task& chosen_task, Split split = Split::Auto);
  /// The samples of `other` with other features, whose network was tuned on `tuned_rows`.
  LabelledData(const LabelledData& other, const Features& data, const Indices& tuned_rows);

  const Features& features;
  const Task& task;
  std::vector<std::string> names;  ///< The classes or the labels, sorted.
  TargetsPointer targets;
  std::vector<ClassId> strata;  ///< See `Targets::strata`.
  std::size_t stratum_count = 0;
  Related related;
  /// The samples to learn from: all but the images that are there under two labels. Nothing tells which is right.
  Indices rows;
  /// The samples that the network was tuned on; empty if it is frozen. They look perfect, so no fold holds them out.
  std::vector<bool> tuned_on;

  [[nodiscard]] bool is_tuned() const { return !tuned_on.empty(); }
  /// The positions in `some_rows` of the samples that the network was tuned on, and of those that may be held out.
  [[nodiscard]] Fold by_tuning(std::span<const std::size_t> some_rows) const;
  [[nodiscard]] std::size_t size() const { return strata.size(); }
  /// Whether the error weighs all strata alike, whatever their sizes.
  [[nodiscard]] bool weighs_strata(const TrainingOptions& options) const {
    return options.balanced && task.strata_are_classes;
  }
};

/// Throws unless `options` suit `data`, and `data` suffice for `folds` folds; 0 folds stands for training. Warns of
/// what is doubtful, and returns the options with the kernels that suit the task and the `parts` of the features.
TrainingOptions prepare_training(const LabelledData& data, std::span<const Subspace> parts, TrainingOptions options,
                                 std::size_t folds, Observer& observer);

/// The rows that one model learns from, in its feature space. Nothing in here has seen any other row.
struct TrainingSet {
  /// `all` and `chosen_part` must outlive it.
  TrainingSet(const LabelledData& all, Indices chosen_rows, const Subspace& chosen_part, double chosen_mix,
              ColumnScaling chosen_scaling);

  const LabelledData& data;
  Indices rows;
  const Subspace& part;
  std::optional<double> mix;
  ColumnScaling scaling;
  std::vector<ClassId> strata;
  TargetsPointer targets;
  Weighting weighting;

  /// The features of all of `rows`, or of some `positions` in them. They are not kept, so that each step of training
  /// can have its copy in the same memory.
  [[nodiscard]] Vectors weighted() const;
  [[nodiscard]] Vectors weighted(std::span<const std::size_t> positions) const;
};

}  // namespace svmtool
