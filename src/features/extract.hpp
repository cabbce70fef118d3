#pragma once

#include "svmtool/features.hpp"
#include "svmtool/observer.hpp"

// What stored features share with `extract_features`.
namespace svmtool {

/// Throws a UsageError if `asked` has settings for a descriptor that `space` lacks.
void require_use_of_options(const FeatureOptions& asked, const FeatureSpace& space);

/// Names the files that were skipped; of many, a few and their commonest cause. If `strict`, it then throws.
void report_skipped(const Features& data, bool strict, Observer& observer);

}  // namespace svmtool
