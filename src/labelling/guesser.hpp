#pragma once

#include <optional>
#include <string>
#include <vector>

#include "labelling/pool.hpp"
#include "solvers/kernel_rows.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// What the labels so far say of every row of a pool. A labelled row is judged by machines that have not seen it.
struct Guesses {
  struct Row {
    ClassId best = 0;
    double confidence = 0;
    double margin = 0;  ///< By how much the score of `best` beats the next.
  };

  std::vector<std::string> classes;
  std::vector<Row> rows;  ///< Empty if there are not two classes.
  std::vector<SuspectLabel> suspects;
  ErrorEstimate estimate;

  [[nodiscard]] std::optional<Guess> of(std::size_t row) const {
    return row < rows.size() ? std::optional(Guess{classes[rows[row].best], rows[row].confidence}) : std::nullopt;
  }
};

/// The estimate has Wilson's interval at 95 %.
ErrorEstimate estimate_error(std::size_t wrong, std::size_t checked);

/// Trains the usual machines again and again on one pool, without a search. The kernel between a labelled image and
/// all the others is the costly part, and is kept from one time to the next.
class Guesser {
 public:
  /// Keeps a reference to `pool`.
  Guesser(const Pool& pool, std::size_t cache_bytes)
      : pool_(pool), rows_(pool.kernel, source_of(pool.points), cache_bytes) {}

  [[nodiscard]] Guesses learn(const Annotations& annotations, Observer& observer);

 private:
  const Pool& pool_;
  KernelRows rows_;
};

}  // namespace svmtool
