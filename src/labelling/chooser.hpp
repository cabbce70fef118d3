#pragma once

#include <vector>

#include "labelling/guesser.hpp"
#include "labelling/pool.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

struct ChosenImage {
  std::size_t row = 0;
  Reason reason = Reason::Typical;
};

/// The `count` open rows most worth labelling, or all that are left. It trains nothing, so `guesses` may be older than
/// `annotations`, or empty.
///
/// The first rounds take a typical image of each group of look-alikes. Later rounds take mostly the images with the
/// least margin between their two best classes, and a few that continue the random sample.
std::vector<ChosenImage> choose_images(const Pool& pool, const Annotations& annotations, const Guesses& guesses,
                                       std::size_t count);

/// The open rows of each group that has no label yet, unless its most typical image was skipped.
std::vector<Indices> unlabelled_groups(const Pool& pool, const Annotations& annotations);

}  // namespace svmtool
