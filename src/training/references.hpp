#pragma once

#include <algorithm>
#include <cstdint>

#include "model/classifier.hpp"
#include "training/training_set.hpp"

namespace svmtool {

constexpr std::size_t references_per_class(std::size_t class_count) {
  constexpr std::size_t kInAll = 8192;
  return std::clamp<std::size_t>(kInAll / std::max<std::size_t>(1, class_count), 16, 256);
}

/// A seeded, bounded sample of each class, against which novelty is measured. Every class has a sample in `set`.
References class_references(const TrainingSet& set, std::uint64_t seed);

}  // namespace svmtool
