#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "svmtool/matrix.hpp"

namespace svmtool {

/// Seeded randomness that is the same with every standard library. The standard fixes the engine's output, but not
/// that of its distributions or of std::shuffle.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// One of 0 ... count - 1. The bias of the remainder is below count / 2^64.
  std::size_t below(std::size_t count) { return engine_() % count; }

  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

  /// A random choice of at most `limit` of `indices`, in ascending order.
  Indices sample(Indices indices, std::size_t limit) {
    if (indices.size() > limit) {
      shuffle(indices);
      indices.resize(limit);
    }
    std::ranges::sort(indices);
    return indices;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace svmtool
