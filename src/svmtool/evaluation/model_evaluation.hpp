#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/evaluation/confusion.hpp"
#include "svmtool/evaluation/outcome.hpp"

namespace svmtool {

struct EvaluationOptions {
  Abstention abstention;
  bool unseen_only = false;  ///< Leave out the samples that the model was trained on.
};

/// What a rule for abstaining does.
struct Coverage {
  Abstention rule;
  double coverage = 0;  ///< The share of the samples of known classes that get a label.
  /// The share of wrong labels among those given. Any label for a sample of an unknown class is wrong.
  double error = 0;
  std::optional<double> unknown_rejected;  ///< The share of the samples of unknown classes that get none.
};

struct Evaluation {
  std::vector<std::string> classes;  ///< The model's.
  std::vector<Outcome> outcomes;
  std::size_t seen_in_training = 0;                    ///< Counted whether or not they were left out.
  std::map<std::string, std::size_t> unknown_classes;  ///< With their sizes.
  Confusion confusion;                                 ///< Of the known classes, without abstaining.
  std::vector<Coverage> by_confidence;
  std::vector<Coverage> by_novelty;
  std::optional<Coverage> abstention;  ///< For the rule in the options, if there is one.
};

/// Scores a model on labelled `data`, which are in its feature space. Classes are matched by name.
Evaluation evaluate_model(const Predictor& predictor, const Dataset& data, const EvaluationOptions& options,
                          Observer& observer);

}  // namespace svmtool
