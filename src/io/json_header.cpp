#include "io/json_header.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"

namespace svmtool {

nlohmann::json parse_json_header(std::string_view text, const std::function<void(const std::string&)>& fail) {
  if (text.size() > kMaxHeaderBytes) fail("is longer than the limit of 1 MiB");
  const auto limit_nesting = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    if (depth > kMaxHeaderNesting) fail(fmt::format("nests deeper than the limit of {}", kMaxHeaderNesting));
    return true;
  };
  nlohmann::json header = nlohmann::json::parse(text, limit_nesting, /*allow_exceptions=*/false);
  if (!header.is_object()) fail("is not valid JSON");
  return header;
}

}  // namespace svmtool
