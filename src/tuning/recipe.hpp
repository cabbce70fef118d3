#pragma once

#include <optional>

#include "features/feature_space.hpp"
#include "features/tuning_memory.hpp"
#include "learning/training_set.hpp"

namespace svmtool {

/// What one run of tuning will do. Whatever the user has not fixed follows from the data.
struct Recipe {
  ExtractorSettings settings;  ///< They have the frozen network, at the side of the run.
  Indices tuned;               ///< The rows of the data that the adapters learn from.
  Indices held_out;            ///< The other training rows. None is related to one of `tuned`.
  std::size_t steps = 0;
  std::optional<double> rate{};  ///< Unset for `learning_rate`.
  /// With this, the run gives up from halfway on if the training images are learned, and the held-out error has been
  /// neither below this one, nor a standard error below the one that it began with.
  std::optional<double> to_beat{};

  [[nodiscard]] const NetworkSettings& network() const { return settings.network.value(); }
  [[nodiscard]] double epochs() const {
    return static_cast<double>(steps * kTuningBatch) / static_cast<double>(tuned.size());
  }
};

/// The recipe for the training `rows` of `data`, whose features include the network's. Throws if those are too few, or
/// too closely related, to hold some out.
Recipe make_recipe(const LabelledData& data, const Indices& rows, const TrainingOptions& options);

/// The less the frozen network sees, the further it must move; and where it sees much, a high rate destroys that. So
/// the rate follows its held-out error, as a share of the error of guessing.
double learning_rate(double frozen_error, double guessing_error);

}  // namespace svmtool
