#pragma once

#include <cstdint>
#include <span>

#include "svmtool/features.hpp"

// The rows of Features: which are kept, and how they are recognised.
namespace svmtool {

/// Drops all but the samples at `rows`, which ascend.
void keep_rows(Features& data, std::span<const std::size_t> rows);

/// Numbers the samples of a table, and gives each the hash of its values.
void identify_table_rows(Features& data);

/// A hash of the features, labels and groups; not of the paths, so that it survives a move.
std::uint64_t data_hash(const Features& data);

}  // namespace svmtool
