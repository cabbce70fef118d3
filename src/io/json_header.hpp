#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace svmtool {

/// Parses a JSON object that nobody vouches for. If it is not one, or is past the limits on headers, calls `fail` with
/// words that complete "it ...". `fail` throws.
nlohmann::json parse_json_header(std::string_view text, const std::function<void(const std::string&)>& fail);

}  // namespace svmtool
