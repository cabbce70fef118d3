#pragma once

#include <optional>
#include <span>

#include "learning/evidence.hpp"
#include "learning/training_set.hpp"

// What a report shows of why an answer is wrong. It is noted while the model is at hand, since that of a fold is not
// kept.
namespace svmtool {

struct Insight {
  std::optional<DecisionSlope> slope{};  ///< The slope and the extractor are set if the model gives evidence.
  std::optional<VectorExtractor> extractor{};
  std::optional<std::size_t> nearest_true{};      ///< The row of the nearest training sample of its own class.
  std::optional<std::size_t> nearest_answered{};  ///< The row of the nearest one of the predicted class.
};

/// The `most` worst mistakes among `outcomes`, each of which is given an Insight if it has none.
std::vector<Outcome*> worst_with_insight(const Task& task, std::span<Outcome> outcomes, std::size_t most);

/// Gives the worst of the `outcomes` of `head` their slopes, if it has a network. They are about `part` of `data`,
/// which `extractor` measures.
void add_slopes(const KernelHead& head, const Features& data, const Subspace& part, const VectorExtractor& extractor,
                std::span<Outcome> outcomes);

/// The tile of a sample, with the evidence and the neighbours that its outcome has. It refers to `data` and `outcome`.
Tile outcome_tile(const Features& data, const Outcome& outcome, std::string caption, std::string detail = "");

}  // namespace svmtool
