#pragma once

#include <cstdint>

#include "model/classifier.hpp"
#include "training/training_set.hpp"

namespace svmtool {

/// A seeded, bounded sample of each class, against which novelty is measured. Every class has a sample in `set`.
References class_references(const TrainingSet& set, std::uint64_t seed);

}  // namespace svmtool
