#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/measure.hpp"
#include "related/copies.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"

// Related samples vouch for each other: a model that has seen one will get the other right, whatever it has learned.
// Whatever holds samples out, or counts them as independent, asks here which they are.
namespace svmtool {

/// What was kept together, and why.
struct Grouping {
  Split split = Split::Shuffled;  ///< The split that was used, so never Auto.
  std::size_t groups = 0;         ///< A sample that is related to no other counts as one.

  /// How many samples have a relative for each reason.
  std::size_t stated = 0;   ///< They have one `Sample::group`.
  std::size_t copies = 0;   ///< They show the same image, or are equal rows.
  std::size_t named = 0;    ///< Their file names share a stem.
  std::size_t in_runs = 0;  ///< They are alike, and lie side by side in name order.

  /// Images that show one scene with small changes, as under a fixed camera. Those are not taken for copies.
  std::size_t uniform = 0;
  /// Images that were left out, since a copy has another label.
  std::size_t contradicted = 0;
};

struct Related {
  /// For each sample, the first one that it may never be parted from. A unit counts as one observation.
  Indices units;
  /// The families of copies alone. Unlike `units`, they join rows that may be equal by chance, and `uniform` images.
  Copies copies;
  /// The images that match because they show one scene, as under a fixed camera. New ones will be as alike, so these
  /// are not taken for copies.
  std::vector<bool> uniform;
  Grouping summary;
};

/// Joins stated groups, copies, and files that were made from one original. With Split::Auto, it also joins the
/// families that name order shows, and decides between shuffled and ordered folds.
Related find_related(const Features& data, Split split = Split::Auto);

/// `find_related` for images that have no Features. Name order is examined only if there are `vectors` to compare.
Related find_related(std::span<const Sample> images, const VectorSource& vectors = {});

/// Whether equal rows of a table are surely copies. They are not if its columns allow so few different rows that some
/// must be equal.
bool equal_rows_are_copies(const Features& data);

/// The sample's fingerprint, or kFeatureless, which matches nothing, if it has none or is `independent`.
Fingerprint fingerprint_to_match(const Sample& sample);

/// For each sample, the original that its file's name gives, together with its target; or else nothing. Augmentation
/// tools write names such as shot7_jpg.rf.HASH.jpg and shot7.png_2.png.
std::vector<std::string> named_originals(std::span<const Sample> samples);

/// The positions in `units` of the first sample of each unit.
Indices first_of_each(std::span<const std::size_t> units);

}  // namespace svmtool
