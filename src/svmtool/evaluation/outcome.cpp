#include "svmtool/evaluation/outcome.hpp"

#include <fmt/format.h>

#include "svmtool/base/error.hpp"
#include "svmtool/base/text.hpp"

namespace svmtool {

Outcome outcome_of(const Dataset& data, std::size_t sample, std::optional<ClassId> label,
                   const Prediction& prediction) {
  if (!prediction.failure.empty())
    throw Error(fmt::format("{}: {}", printable(data.samples[sample].name()), prediction.failure));
  Outcome outcome{sample, label, prediction.best, prediction.confidence(), std::nullopt, prediction.novelty};
  if (label && outcome.confidence) outcome.label_probability = prediction.probabilities[*label];
  return outcome;
}

}  // namespace svmtool
