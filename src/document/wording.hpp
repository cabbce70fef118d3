#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "document/document.hpp"
#include "related/related.hpp"

// Numbers and data as people read them, the same in every report.
namespace svmtool {

/// A fraction in percent, without the sign: "17.9". A value that would round to 0 gets more decimals.
std::string percent(double fraction, int decimals = 1);

/// "the map explains 55 % of the decision"
inline std::string evidence_text(double share) {
  return "the map explains " + percent(share, 0) + " % of the decision";
}

inline std::string short_number(double value) { return fmt::format("{:.4g}", value); }

/// `value` with every digit, for CSV. Empty if there is no value.
inline std::string exact(const std::optional<double>& value) { return value ? fmt::to_string(*value) : ""; }

inline std::string p_text(double p_value) { return p_value < 0.001 ? "p<0.001" : fmt::format("p={:.2g}", p_value); }

/// `value` with as many decimals as show three digits of `precision`.
std::string number_to(double value, double precision);

/// A class; a number, to `precision`; or labels joined by "; ", and "(none)" for none.
std::string answer_text(const Target& target, double precision);

/// "1000 images in 10 classes", or the like for other targets; and how many were skipped, if any.
std::string data_summary(const Features& data);

/// ", from images of at most 512 pixels a side", and whatever else is special in how they are read.
std::string decoding_text(const FeatureSpace& space, bool with_size = true);

/// Leaves out the figures of a model that only `info` shows: which network, which descriptors, which solver.
Figures in_brief(Figures figures);

/// Adds the space's network, if it has one. `side` says which side of an image its size refers to.
void add_network_figures(const FeatureSpace& space, std::string_view side, Figures& figures);

/// Which samples were kept together, and why. `split_was_found` says that the split was chosen automatically.
std::string grouping_text(const Grouping& grouping, std::string_view noun, bool split_was_found);

}  // namespace svmtool
