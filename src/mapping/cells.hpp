#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "base/statistics.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/prediction.hpp"
#include "tasks/classes/head.hpp"

namespace svmtool {

/// What a map says of one cell.
struct MapCell {
  enum Kind : std::uint8_t { NoData, Labelled, Uncertain, Unfamiliar };

  Kind kind = NoData;
  std::uint8_t confidence = 0;  ///< In percent, and at least 1; 0 if there is none.
  std::uint16_t best = 0;
};

/// Gives the labels of `predict` for millions of rows, and works out no more than a map shows. Safe to use from several
/// threads.
class CellClassifier {
 public:
  CellClassifier(const ClassifierHead& head, const FeatureSpace& space, const Abstention& abstention);

  /// Classifies `rows` of the unweighted `features` on all cores, and sets `answers` at the same positions.
  void classify(VectorsView features, std::span<const std::size_t> rows, std::span<MapCell> answers) const;

  /// The share of the rows so far that lie far from all training data, as a sample of them shows.
  [[nodiscard]] double far_share() const { return share(far_, probed_); }

 private:
  [[nodiscard]] MapCell answer_for(std::span<const double> scores) const;
  void check_novelty(VectorsView weighted, std::span<const std::size_t> rows, std::span<MapCell> answers) const;

  const ClassifierHead& head_;
  Subspace whole_;
  Abstention abstention_;
  mutable std::atomic<std::size_t> probed_ = 0;
  mutable std::atomic<std::size_t> far_ = 0;
};

}  // namespace svmtool
