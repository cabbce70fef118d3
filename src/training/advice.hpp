#pragma once

#include <span>
#include <string>

#include "svmtool/kernel.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/training.hpp"
#include "training/training_set.hpp"

// What the user should be told about the data and the search before trusting a result.
namespace svmtool {

/// Warns of the edges that at least half of `searches` hit, and of points at which the solver gave up. The searches are
/// those of one kernel type on different folds.
void warn_about_searches(std::span<const Search* const> searches, Task task, Observer& observer);

void warn_of_unconverged_model(const Kernel& kernel, Observer& observer);

/// Warns of classes or labels that have fewer units than `folds`, and so are missing from some fold.
void warn_of_scarce_groups(const LabelledData& data, std::size_t folds, Observer& observer);

/// Of some predictions: how many samples each class has, how often it was named, and how often rightly.
struct NamingCounts {
  Indices sizes;
  Indices named;
  Indices right;
};

NamingCounts count_namings(std::span<const ClassId> labels, std::span<const ClassId> predicted,
                           std::size_t class_count);

/// A low error can hide a useless model: warns of classes that are never named, and of an error that always naming the
/// largest class would match.
void warn_of_idle_model(const NamingCounts& namings, std::span<const std::string> classes, bool balanced,
                        Observer& observer);

/// The same for a regression: warns of a held-out RMSE that always giving the mean of `targets` would match.
void warn_of_idle_regression(double rmse, const Targets& targets, Observer& observer);

}  // namespace svmtool
