#pragma once

#include <span>
#include <string>

#include "svmtool/cross_validation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/training.hpp"

// Figures as people read them, the same in every report.
namespace svmtool {

/// A fraction in percent, without the sign: "17.9".
std::string percent(double fraction, int decimals = 1);

/// "17.90 ± 1.20"
std::string percent_with_deviation(const MeanAndDeviation& fraction);

/// Four significant digits.
std::string short_number(double value);

/// "C=4..16 beta=1.5 scale=0.31": the values that `points` of one kernel type span.
std::string parameter_ranges(std::span<const GridPoint> points);

/// "1000 images in 10 classes", and how many were skipped, if any.
std::string data_summary(const Features& data, std::size_t class_count);

}  // namespace svmtool
