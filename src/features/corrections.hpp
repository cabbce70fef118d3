#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/indices.hpp"
#include "svmtool/features.hpp"

namespace svmtool {

/// Samples with equal `keys` are one image, and `sources` number the data that they came from. Returns the rows whose
/// image is in no later source. One of those that has no group takes that of the sample that it replaces.
Indices latest_rows(std::span<Sample> samples, std::span<const std::string> keys, const Indices& sources);

/// Keeps the `latest_rows` of `data`, whose samples are known by their content.
void keep_latest_contents(Features& data, const Indices& sources);

}  // namespace svmtool
