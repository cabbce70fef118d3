#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

#include "svmtool/extractor.hpp"

// The pieces that our JSON outputs share. Any text that came from the user passes through `as_utf8`.
namespace svmtool {

using OrderedJson = nlohmann::ordered_json;

/// `value` as text with a final newline, and every control character escaped. Without an `indent`, it is one line.
std::string json_text(const OrderedJson& value, int indent = -1);

/// {"path": ...}, with "path_base64" too if it is not UTF-8; or {"row": ...} if there is no path.
/// A part of an image adds its "frame" and its "region", and a labelled pixel its "x" and "y".
OrderedJson location_json(const Sample& sample);

OrderedJson names_json(std::span<const std::string> names);
OrderedJson skipped_json(std::span<const Skipped> skipped);
OrderedJson target_json(const Target& target);

/// Adds the settings of the space's extractor, if it has one.
void add_extractor_json(const FeatureSpace& space, OrderedJson& object);

inline OrderedJson or_null(const std::optional<double>& value) { return value ? OrderedJson(*value) : OrderedJson(); }

}  // namespace svmtool
