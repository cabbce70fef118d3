#pragma once

#include <set>
#include <span>
#include <string>

#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

// Good images may come in several sub-folders or under several labels: one for each day, or else one for the good
// parts and one for the defects. A defect that is learned as good is never found again, and names in an unknown
// language cannot tell the two cases apart. So either the user says which are good, or the images must be alike.
// A label is a path here, such as "line2/monday", and each folder of it counts.
namespace svmtool {

/// Keeps the images that lie in a folder that matches one of `patterns`. Throws if a pattern matches none.
void keep_good(Dataset& images, std::span<const std::string> patterns, Observer& observer);

/// Throws if some folder is called good or ok, and has others beside it. This spares the long work in the plain case.
void require_no_good_beside_others(std::span<const Sample> samples);

/// What a test set may call the class of these good images: their labels, whole and by their last folder, and the
/// folder that holds them all. A few of the labels must do where there are many.
std::set<std::string> names_of_good(std::span<const Sample> samples);

/// For each sample, the first one in the same outermost folder that does not hold them all.
Indices outermost_folders(std::span<const Sample> samples);

/// Throws unless the folders are alike. `distances` are those of the samples from a memory without their own part, and
/// `distances_abroad` from one without their outermost folder.
void require_alike_folders(std::span<const Sample> samples, std::span<const double> distances,
                           std::span<const double> distances_abroad);

}  // namespace svmtool
