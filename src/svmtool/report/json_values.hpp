#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

#include "svmtool/dataset/dataset.hpp"
#include "svmtool/evaluation/confusion.hpp"
#include "svmtool/kernel/kernel.hpp"
#include "svmtool/report/table.hpp"

// The pieces that our JSON outputs share. Any text that came from the user passes through `as_utf8`.
namespace svmtool {

using Json = nlohmann::ordered_json;

/// {"path": ...}, with "path_base64" too if it is not UTF-8; or {"row": ...} if there is no path.
Json location_json(const std::string& path, std::size_t row = 0);

Json names_json(std::span<const std::string> names);
Json skipped_json(std::span<const Skipped> skipped);
Json parameters_json(const Kernel& kernel, double cost);
Json confusion_json(const Confusion& confusion);
Json per_class_json(const Confusion& confusion, std::span<const std::string> classes);

/// Adds the settings of the space's extractor, if it has one.
void add_extractor_json(const FeatureSpace& space, Json& object);

inline Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

}  // namespace svmtool
