#include "server/json_calls.hpp"

#include "cli/advice.hpp"
#include "svmtool/names.hpp"

namespace svmtool::server {

Json error_json(const std::optional<Error>& error) {
  if (!error) return nullptr;
  return {{"cause", as_utf8(cli::with_flags(error->what()))}, {"advice", as_utf8(cli::advice_for(*error))}};
}

std::size_t whole_number(const Json& value) {
  if (!value.is_number_unsigned()) throw UsageError("a whole number was expected");
  return value;
}

HttpResponse answer_json(const std::string& body, const std::function<Json(const Json&)>& call) {
  constexpr int kMaxNesting = 4;
  const auto respond = [](int status, const Json& json) {
    return HttpResponse{status, "application/json", json.dump()};
  };
  try {
    const Json answer = call(Json::parse(body, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      return depth <= kMaxNesting ? true : throw UsageError("the request is nested too deeply");
    }));
    return answer.is_null() ? respond(404, error_json(Error("there is no such call"))) : respond(200, answer);
  } catch (const Json::exception& error) {
    return respond(400, error_json(Error(error.what())));
  } catch (const UsageError& error) {
    return respond(400, error_json(error));
  } catch (const Error& error) {
    return respond(500, error_json(error));
  }
}

}  // namespace svmtool::server
