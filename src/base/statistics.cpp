#include "base/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace svmtool {

double median_nonzero_root(std::vector<float> squares) {
  std::erase(squares, 0.0F);
  if (squares.empty()) return 0;
  const auto middle = squares.begin() + std::ssize(squares) / 2;
  std::nth_element(squares.begin(), middle, squares.end());
  const double below = squares.size() % 2 == 0 ? *std::max_element(squares.begin(), middle) : *middle;
  return (std::sqrt(below) + std::sqrt(static_cast<double>(*middle))) / 2;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

std::size_t argmax(std::span<const double> values) {
  // std::max_element would load the best value again in every step, and wait for it.
  std::size_t best = 0;
  double most = values.empty() ? 0 : values.front();
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (!(values[i] > most)) continue;
    best = i;
    most = values[i];
  }
  return best;
}

std::pair<double, double> mean_and_deviation(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, values.size() > 1 ? std::sqrt(squares / (count - 1)) : 0.0};
}

}  // namespace svmtool
