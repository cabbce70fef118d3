#pragma once

#include "svmtool/cross_validation.hpp"
#include "svmtool/observer.hpp"
#include "training/training_set.hpp"

namespace svmtool {

/// For a caller that binds more samples into units than their groups do, to judge their classes. Throws on
/// other targets.
CvResult cross_validate(const LabelledData& data, const CvOptions& options, Observer& observer);

}  // namespace svmtool
