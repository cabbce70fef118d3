#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nn/adam.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/training.hpp"

namespace svmtool {

/// All that changes while a network is tuned. What is random follows from the seed and the step, so a run that goes on
/// from here ends as it would have without the break.
struct TuningState {
  Flips flips = Flips::None;
  double rate = 0;           ///< The highest learning rate of the adapters.
  std::size_t restarts = 0;  ///< How often the run has diverged, and begun again at a lower rate.
  std::size_t step = 0;
  double first_loss = 0;   ///< The mean training loss of the first steps, before the rate is high.
  double loss = 0;         ///< The mean training loss of the latest steps.
  double first_error = 0;  ///< The held-out error of the frozen network.
  double least_error = 0;  ///< The least held-out error since tuning began.
  double error = 0;        ///< The latest held-out error.
  Adam adapters{};
  Adam head{};
};

/// Where one run keeps its state, in the user's cache. A state that cannot be read or written is only work to do again,
/// so nothing here throws.
class Checkpoint {
 public:
  /// `description` holds all that the run depends on. If it is empty, nothing is kept.
  explicit Checkpoint(std::string_view description);

  /// Returns nothing unless a state is stored whose arrays have these lengths.
  [[nodiscard]] std::optional<TuningState> load(std::size_t adapter_values, std::size_t head_values) const;
  /// Warns once if the state cannot be kept.
  void save(const TuningState& state, Observer& observer);

 private:
  std::string path_;
};

}  // namespace svmtool
