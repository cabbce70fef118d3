#pragma once

#include <span>
#include <utility>
#include <vector>

namespace svmtool {

/// Parameters that AdamW (Loshchilov and Hutter, 2019) moves, with the running means that it keeps of their gradient.
struct Adam {
  explicit Adam(std::vector<float> start = {})
      : parameters(std::move(start)), means(parameters.size()), squares(parameters.size()) {}

  struct Step {
    std::size_t number = 0;  ///< From 0.
    double rate = 0;
    double decay = 0;  ///< The parameters shrink by `rate` times this.
    double gain = 1;   ///< The gradient is multiplied by this.
  };

  void descend(std::span<const float> gradient, const Step& step);

  std::vector<float> parameters;
  std::vector<float> means;
  std::vector<float> squares;
};

/// The share of the full learning rate at step `number` of `steps`: a linear warm-up for a tenth, then cosine decay.
double rate_share(std::size_t number, std::size_t steps);

/// Adds up the `gradients` in `sum`, and returns its squared length. The order of the additions is fixed, so the
/// number of threads changes nothing.
double sum_gradients(std::span<const std::span<const float>> gradients, std::span<float> sum);

}  // namespace svmtool
