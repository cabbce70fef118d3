#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "svmtool/features.hpp"
#include "svmtool/resources.hpp"

// The rows of Features: which are kept, and how they are recognised and named.
namespace svmtool {

/// Drops all but the samples at `rows`, which ascend.
void keep_rows(Features& data, std::span<const std::size_t> rows);

/// Samples with equal `keys` are one image, and `sources` number the data that they came from. Returns the rows whose
/// image is in no later source. A sample that has no group takes the group of the sample that it replaces.
Indices latest_rows(std::span<Sample> samples, std::span<const std::string> keys, const Indices& sources);

/// A key for each sample that is equal where their pixels or values are.
std::vector<std::string> content_keys(std::span<const Sample> samples);

/// Gives each sample of a table the hash of its values, and its position if it has none.
void identify_table_rows(Features& data);

/// A hash of the features, labels and groups; not of the paths, so that it survives a move.
std::uint64_t data_hash(const Features& data);

DataSize size_of(const Features& data);

/// A column's name in quotes, or else its number as the file had it.
std::string column_name(const FeatureSpace& space, std::size_t column);

/// Describes the value of the largest magnitude: `row 7, column "width" holds 1e+14`.
std::string largest_cell(const Features& data);

}  // namespace svmtool
