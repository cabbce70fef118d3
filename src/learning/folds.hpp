#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learning/training_set.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// Divides `rows` of `data` into `count` parts with nearly equal shares of each class, and never parts a unit. The
/// folds hold positions in `rows`. Parts that come out empty are left out. Shuffled folds vary with `seed`, and ordered
/// ones with `shift`, from 0 to 1. Samples that the network was tuned on are in the training part of every fold.
std::vector<Fold> make_folds(const LabelledData& data, std::span<const std::size_t> rows, std::size_t count,
                             Split split, std::uint64_t seed, double shift = 0);

/// Makes such folds for the parameter search. A class that is a single marked region could never be both learned and
/// tested, so it is divided into blocks of ground.
std::vector<Fold> make_search_folds(const LabelledData& data, std::span<const std::size_t> rows, std::size_t count,
                                    Split split, std::uint64_t seed);

/// The fewest samples of a class that a subsample keeps: two for each inner fold.
constexpr std::size_t kHandful = 6;

/// About `limit` positions in `labels`, ascending, with each class in proportion but never fewer than a handful.
Indices stratified_sample(std::span<const ClassId> labels, std::size_t class_count, std::size_t limit,
                          std::uint64_t seed);

}  // namespace svmtool
