#pragma once

#include <span>

#include "kernel/measure.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

// Cameras, scanners and videos number their files, so related shots lie side by side in name order, and their names
// often start or end alike. A name alone proves nothing: the test is whether a sample's nearest neighbour in feature
// space lies beside it, or shares its stem, far more often than by chance.
namespace svmtool {

struct NameOrder {
  bool neighbours_are_alike = false;
  /// For each sample, the first one with the same stem, and the first of its run. A sample without either has itself.
  Indices stems;
  Indices runs;
};

/// Runs that test. `units` joins the samples that are known to be related already, and each unit counts as one sample.
NameOrder examine_name_order(std::span<const Sample> samples, const Indices& units, const VectorSource& vectors);

}  // namespace svmtool
