#pragma once

#include <span>
#include <string>

#include "report/html/gallery.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"

// Which samples `cv` and `eval` show. The budgets of these sections add up to at most kMostTiles. A sample with several
// outcomes, one for each repeat, appears once in a gallery.
namespace svmtool {

/// A gallery for each cell of the confusion heat map that is not empty. Mistakes start with the most confident, and
/// right answers with the least.
GallerySection confusion_galleries(std::span<const Outcome> outcomes, const Confusion& confusion,
                                   std::span<const std::string> classes);

/// The mistakes on known classes, the most confident first.
GallerySection mistake_gallery(std::span<const Outcome> outcomes, const Features& data,
                               std::span<const std::string> classes);

/// The samples of classes that the model does not know, the most confident first.
GallerySection unknown_gallery(std::span<const Outcome> outcomes, const Features& data,
                               std::span<const std::string> classes);

/// The samples of a regression or a multi-label model that are furthest from their targets.
GallerySection worst_gallery(std::span<const Outcome> outcomes, std::span<const std::string> labels);

/// The samples at `rows`, which the comparison of `result` found fixed, or broken. There may be two such sections.
GallerySection change_gallery(const Evaluation& result, std::span<const Sample> samples,
                              std::span<const std::size_t> rows);

/// A gallery for each class, of samples drawn at random: neighbours in name order tend to be alike.
GallerySection class_galleries(const Features& data);

}  // namespace svmtool
