#include "nn/adam.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "base/parallel.hpp"
#include "base/statistics.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kParametersAtOnce = 8192;

}  // namespace

void Adam::descend(std::span<const float> gradient, const Step& step) {
  constexpr float kBeta1 = 0.9F;
  constexpr float kBeta2 = 0.99F;
  const auto taken = static_cast<double>(step.number + 1);
  const auto step_size =
      static_cast<float>(step.rate * std::sqrt(1 - std::pow(kBeta2, taken)) / (1 - std::pow(kBeta1, taken)));
  const auto kept = static_cast<float>(1 - step.rate * step.decay);
  const auto gain = static_cast<float>(step.gain);
  parallel_chunks(parameters.size(), kParametersAtOnce, [=, this](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      const float slope = gain * gradient[i];
      means[i] = kBeta1 * means[i] + (1 - kBeta1) * slope;
      squares[i] = kBeta2 * squares[i] + (1 - kBeta2) * slope * slope;
      parameters[i] = kept * parameters[i] - step_size * means[i] / (std::sqrt(squares[i]) + 1e-9F);
    }
  });
}

double rate_share(std::size_t number, std::size_t steps) {
  return std::min(10 * share(number + 1, steps), (1 + std::cos(std::numbers::pi * share(number, steps))) / 2);
}

double sum_gradients(std::span<const std::span<const float>> gradients, std::span<float> sum) {
  std::vector<double> squares((sum.size() + kParametersAtOnce - 1) / kParametersAtOnce);
  parallel_chunks(sum.size(), kParametersAtOnce, [&](std::size_t first, std::size_t count) {
    const std::span<float> own = sum.subspan(first, count);
    std::ranges::fill(own, 0);
    for (const std::span<const float> gradient : gradients)
      std::ranges::transform(own, gradient.subspan(first, count), own.begin(), std::plus());
    squares[first / kParametersAtOnce] = std::inner_product(own.begin(), own.end(), own.begin(), 0.0);
  });
  return std::accumulate(squares.begin(), squares.end(), 0.0);
}

}  // namespace svmtool
