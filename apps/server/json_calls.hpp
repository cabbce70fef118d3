#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "server/http.hpp"
#include "svmtool/error.hpp"

// What the calls of all pages share.
namespace svmtool::server {

using Json = nlohmann::json;

/// Null for no error.
Json error_json(const std::optional<Error>& error);

/// Throws a UsageError on any other value.
std::size_t whole_number(const Json& value);

/// Parses `body`, and answers with what `call` makes of those arguments. Null means that there is no such call. An
/// error becomes an answer too.
HttpResponse answer_json(const std::string& body, const std::function<Json(const Json&)>& call);

}  // namespace svmtool::server
