#include "server/prediction_api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "cli/advice.hpp"
#include "cli/lists.hpp"
#include "server/guards.hpp"
#include "svmtool/heat_maps.hpp"
#include "svmtool/names.hpp"
#include "svmtool/report.hpp"

namespace svmtool::server {
namespace {

HttpResponse json_response(int status, std::string text) {
  return guarded({status, "application/json", std::move(text)});
}

HttpResponse refusal(int status, const std::string& reason, const std::map<std::string, std::string>& headers = {}) {
  HttpResponse response = json_response(status, nlohmann::json{{"error", as_utf8(reason)}}.dump() + '\n');
  response.headers.insert(headers.begin(), headers.end());
  return response;
}

/// The images in a request's body or form. A file's name is only echoed, never opened. If a form has files, its other
/// fields are ignored.
std::vector<Sample> images_in(HttpRequest request) {
  if (!request.is_form) request.parts = {{"image", "", std::move(request.body)}};
  const auto is_file = [](const FormPart& part) { return !part.file_name.empty(); };
  if (std::ranges::any_of(request.parts, is_file)) std::erase_if(request.parts, std::not_fn(is_file));
  std::vector<Sample> images;
  for (FormPart& part : request.parts) {
    images.push_back({.path = is_file(part) ? part.file_name : part.field,
                      .encoded = std::make_shared<const std::string>(std::move(part.content))});
  }
  return images;
}

int status_for(const Error& failure) {
  const Diagnosis::Kind kind = failure.diagnosis().kind;
  return kind == Diagnosis::TooManyPixels || kind == Diagnosis::OverBudget ? 413 : 422;
}

}  // namespace

struct PredictionApi::Served {
  Model model;
  PredictionStream::Options reading;
  PredictionWriter writer;
  PredictionWriter explainer;
  std::string info;
};

void PredictionApi::use(const Model& model, std::size_t held, Observer& observer) {
  if (!model.space().extractor)
    throw Error("the model was trained on a table of features, and a server takes images",
                "svmtool export serves tables");
  PredictionStream::Options reading = options_.reading;
  reading.memory.held = held;
  PredictionWriter::Options explaining = options_.writing;
  explaining.probabilities = explaining.evidence = true;
  auto next = std::make_shared<const Served>(
      Served{model, reading, {model, options_.writing}, {model, explaining}, report(model, Format::Json)});
  // Any image loads the network, even one that then fails.
  const Sample empty{.encoded = std::make_shared<const std::string>()};
  PredictionStream(
      model, reading, [](std::span<const Answer> /*answers*/) {}, observer)
      .answer(std::span(&empty, 1));
  const std::scoped_lock lock(mutex_);
  served_.swap(next);
}

std::shared_ptr<const PredictionApi::Served> PredictionApi::served() const {
  const std::scoped_lock lock(mutex_);
  return served_;
}

HttpResponse PredictionApi::admit(const HttpRequest& request) const {
  // Another site can point a name of its own at this machine, or have a browser send requests here.
  if (options_.token.empty() && !is_loopback_host(request.host))
    return refusal(403, "without a token, the server answers only as 127.0.0.1 or localhost");
  if (!request.origin.empty() && request.origin != "http://" + request.host &&
      request.origin != "https://" + request.host)
    return refusal(403, "the pages of other sites may not use this server");
  const bool takes_images = request.path == "/predict" || request.path == "/explain";
  const std::string secret = "Bearer " + options_.token;
  const bool has_token =
      starts_with_secret(request.authorization, secret) && request.authorization.size() == secret.size();
  if (!options_.token.empty() && !has_token && (takes_images || request.path == "/info"))
    return refusal(401, "send the server's token in the header Authorization: Bearer TOKEN",
                   {{"WWW-Authenticate", "Bearer"}});
  constexpr std::array kOthers{"/",          "/info",   "/health",    "/openapi.json", "/serve.js",
                               "/serve.css", "/dom.js", "/theme.css", "/icon.svg"};
  const bool is_known = takes_images || std::ranges::count(kOthers, request.path) > 0;
  if (!is_known) return refusal(404, "there is no such address; /openapi.json lists them");
  const char* allowed = takes_images ? "POST" : "GET, HEAD";
  if (takes_images ? request.method != "POST" : request.method != "GET" && request.method != "HEAD")
    return refusal(405, fmt::format("{} takes {}", request.path, allowed), {{"Allow", allowed}});
  return {};
}

HttpResponse PredictionApi::answer(HttpRequest request) {
  const std::string path = request.path;
  if (path == "/health") return json_response(200, "{\"status\":\"ok\"}\n");
  if (path == "/info") return json_response(200, served()->info);
  if (request.method != "POST") return page_file(path == "/" ? "serve.html" : path.substr(1)).value_or(HttpResponse());
  try {
    return predict(std::move(request), path == "/explain");
  } catch (const std::exception& error) {
    return refusal(500, cli::with_flags(error.what()));
  }
}

HttpResponse PredictionApi::predict(HttpRequest request, bool explains) {
  const bool is_form = request.is_form;
  const std::vector<Sample> images = images_in(std::move(request));
  if (images.empty() || (!is_form && images.front().encoded->empty()))
    return refusal(400, "send the bytes of an image file as the body, or a form of such files");
  const Turns::Turn turn(turns_);
  if (!turn.is_held()) {
    return refusal(503,
                   fmt::format("the server is busy: at most {} requests wait, for at most {} s", Turns::kMaxWaiting,
                               Turns::kLongestWait.count()),
                   {{"Retry-After", "1"}});
  }
  const std::shared_ptr<const Served> current = served();
  PredictionStream::Options reading = current->reading;
  reading.evidence = explains;
  int status = 200;
  std::vector<std::string> rows;
  const auto receive = [&](std::span<const Answer> answers) {
    for (Answer answer : answers) {
      std::optional<Error>& failure = answer.prediction.failure;
      if (failure) {
        status = status_for(*failure);
        failure = cli::in_one_line(*failure);
      }
      std::string& row = rows.emplace_back((explains ? current->explainer : current->writer).line(answer));
      row.pop_back();
      // The preview is a data URL, which needs no escaping in JSON.
      if (explains && !failure)
        row.insert(row.size() - 1, R"(,"picture":")" + preview_address(current->model, answer) + '"');
    }
  };
  PredictionStream(current->model, reading, receive).answer(images);
  return json_response(status, is_form ? '[' + cli::join(rows, ",\n") + "]\n" : rows.front() + '\n');
}

}  // namespace svmtool::server
