#pragma once

#include <optional>

#include "features/feature_space.hpp"
#include "features/tuning_memory.hpp"
#include "learning/training_set.hpp"

namespace svmtool {

/// What one run of tuning will do. Whatever the user has not fixed follows from the data.
struct Recipe {
  ExtractorSettings settings;  ///< Its network is the frozen one, with the side at which it is tuned.
  Indices tuned;               ///< The rows of the data that the adapters learn from.
  Indices held_out;            ///< The other training rows. None is related to one of `tuned`.
  std::size_t steps = 0;
  std::optional<double> rate{};  ///< If unset, `learning_rate` chooses it.
  /// If set, the run gives up from halfway on, once the training images are learned, unless the held-out error has
  /// fallen below this value, or a standard error below its first value.
  std::optional<double> to_beat{};

  [[nodiscard]] const NetworkSettings& network() const { return settings.network.value(); }
  [[nodiscard]] double epochs() const {
    return static_cast<double>(steps * kTuningBatch) / static_cast<double>(tuned.size());
  }
};

/// The recipe for the training `rows` of `data`, whose features include the network's. Throws if those are too few, or
/// too closely related, to hold some out.
Recipe make_recipe(const LabelledData& data, const Indices& rows, const TrainingOptions& options);

/// The rate follows the frozen network's held-out error, as a share of the error of guessing. A network that does badly
/// must move far, and a high rate would destroy one that does well.
double learning_rate(double frozen_error, double guessing_error);

}  // namespace svmtool
