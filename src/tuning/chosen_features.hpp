#pragma once

#include <memory>
#include <optional>

#include "learning/memory_plan.hpp"
#include "learning/training_set.hpp"

namespace svmtool {

/// The features that one model learns from: the frozen ones, or those of a network that was tuned on some of the
/// model's training rows. The rest of training is the same for both.
class ChosenFeatures {
 public:
  /// Tunes on the training `rows` of `data` if the name of `asked` says so, and looks at no other row's target. Keeps a
  /// view: `data` must outlive it.
  ChosenFeatures(const LabelledData& data, const Indices& rows, const Subspace& asked, const TrainingOptions& options,
                 const MemoryPlan& plan, Observer& observer);

  [[nodiscard]] const LabelledData& data() const { return tuned_ ? tuned_->data : frozen_; }
  /// The blocks of `data()` to train on. Their space is never named "auto".
  [[nodiscard]] const Subspace& part() const { return part_; }
  [[nodiscard]] std::optional<TuningRecord> tuning() const {
    return tuned_ ? std::optional(tuned_->record) : std::nullopt;
  }

  /// The features that a tuned network gives all samples.
  struct Tuned {
    Tuned(const LabelledData& frozen, Features adapted, const Indices& tuned_rows, const TuningRecord& how)
        : features(std::move(adapted)), data(frozen, features, tuned_rows), record(how) {}

    Features features;
    LabelledData data;
    TuningRecord record;
  };

 private:
  const LabelledData& frozen_;
  std::unique_ptr<const Tuned> tuned_;
  Subspace part_;
};

}  // namespace svmtool
