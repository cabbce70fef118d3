#pragma once

#include <span>
#include <vector>

#include "related/related.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

// What a model remembers of its training samples, so that it is never scored on them or on their relatives.
namespace svmtool {

/// A model's record of its training samples. Each list is sorted.
struct SeenSamples {
  std::vector<std::uint64_t> content;  ///< The training samples' content hashes.
  std::vector<Fingerprint> fingerprints;
  std::vector<std::uint64_t> groups;  ///< Salted hashes of the groups' names.
};

/// Fills `record` from the `rows` of `samples`.
void remember_samples(std::span<const Sample> samples, const Indices& rows, const Related& related,
                      SeenSamples& record);

/// For each of `samples`, whether it is a training sample, a copy of one, or in the group of either. A marked region is
/// a group, so one known pixel makes all of it seen. `equal_are_copies` comes from `equal_rows_are_copies`.
std::vector<bool> find_seen(const SeenSamples& record, std::span<const Sample> samples, bool equal_are_copies);

}  // namespace svmtool
