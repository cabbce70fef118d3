#pragma once

#include <span>

#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// The positions of the `samples` to score. Counts in `result`, and reports, those that the model was trained on.
Indices rows_to_score(const Model& model, std::span<const Sample> samples, bool are_images, bool unseen_only,
                      Evaluation& result, Observer& observer);

}  // namespace svmtool
