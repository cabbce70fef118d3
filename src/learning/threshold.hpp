#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "learning/head.hpp"
#include "learning/targets.hpp"

// Thresholds that keep their promise on new samples, because they are set on scores of samples that were held out.
namespace svmtool {

/// A value that a new score exceeds with a chance of at most `rate`, if it comes about as the n `scores` did.
///
/// A new score is as likely to fall in any of the n + 1 gaps that they leave. So the k-th largest, for
/// k = floor(rate (n + 1)), keeps the promise whatever their distribution. If k is 0, nothing can. The largest is then
/// raised by what an exponential tail would ask for, which is an estimate.
double upper_bound_at(std::vector<double> scores, double rate);

/// The upper bound where scores that share one of `units` are related. The promise then rests on one score of each
/// unit.
double upper_bound_at(const std::vector<double>& scores, std::span<const std::size_t> units, double rate);

/// The fewest scores with which `upper_bound_at` can guarantee `rate`.
std::size_t samples_to_promise(double rate);

/// Throws a UsageError that names `setting`, unless `rate` is one that may be asked for.
void require_valid_rate(std::string_view setting, double rate);

/// An alarm that misses at most `rate` of the class `positive`, by the decisions in `held_out`, whose samples have
/// `units`.
Alarm alarm_for_miss_rate(const HeldOutScores& held_out, const Indices& units, ClassId positive, double rate);

/// Warns if a classifier's `alarm` was chosen on too few samples to promise its rate.
void warn_of_few_positives(const Alarm& alarm, Observer& observer);

}  // namespace svmtool
