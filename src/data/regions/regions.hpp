#pragma once

#include <span>
#include <string>

#include "data/readers/account.hpp"
#include "svmtool/dataset.hpp"

namespace svmtool {

/// The tiles that `options.regions` mark in the images, or folders of images, that `paths` name. They come in the
/// order in which they are best read, and their groups keep the folds honest.
Dataset read_regions(std::span<const std::string> paths, const ReadOptions& options, Account& account);

constexpr const char* kOneClassMarked = "the masks mark one class, and the rest is unlabelled";
constexpr const char* kBackgroundAdvice = "`background` makes that a class";

/// Says that folds divide the only region of each of these classes.
void warn_of_cut_classes(std::span<const std::string> classes, Observer& observer);

/// "pixel", "tile" or "image".
const char* noun_of(std::span<const Sample> samples);

}  // namespace svmtool
