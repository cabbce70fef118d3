#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace svmtool {

/// Parses an untrusted JSON object. If `text` is no object, or is past the limits on headers, this calls `fail` with
/// words that complete "it ...". `fail` must throw.
nlohmann::json parse_json_header(std::string_view text, const std::function<void(const std::string&)>& fail);

}  // namespace svmtool
