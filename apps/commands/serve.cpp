#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <utility>

#include "cli/advice.hpp"
#include "cli/stop_signals.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/detection_options.hpp"
#include "commands/result_options.hpp"
#include "server/http.hpp"
#include "server/prediction_api.hpp"
#include "svmtool/names.hpp"

namespace svmtool::cli {
namespace {

using server::PredictionApi;
using server::Turns;

constexpr int kUsualPort = 8080;
constexpr std::size_t kMinTokenLength = 16;

/// The token comes from the environment, since other users can read a command line.
std::string read_token(const std::string& host) {
  constexpr const char* kAdvice = "make one with:  export SVMTOOL_TOKEN=$(openssl rand -hex 16)";
  std::string token = environment("SVMTOOL_TOKEN");
  if (token.empty() && host != server::kLoopback) {
    throw UsageError(
        fmt::format("--host {} may let other machines in, so it needs a token in SVMTOOL_TOKEN", printable(host)),
        kAdvice);
  }
  const bool is_plain = std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~' && c != '%'; });
  if (!token.empty() && (token.size() < kMinTokenLength || !is_plain)) {
    throw UsageError(fmt::format("SVMTOOL_TOKEN must have at least {} letters, digits or signs, without spaces or %",
                                 kMinTokenLength),
                     kAdvice);
  }
  return token;
}

/// The time and the size of a file, which tell when it has been replaced.
std::pair<std::filesystem::file_time_type, std::uintmax_t> file_version(const std::string& path) {
  std::error_code ignored;
  return {std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored)};
}

void run_serve(const Arguments& arguments, Terminal& terminal) {
  std::string host = arguments.text("--host").value_or("localhost");
  if (host == "localhost") host = server::kLoopback;
  const auto port = static_cast<int>(arguments.whole_number("--port", 0, UINT16_MAX).value_or(kUsualPort));
  PredictionApi::Options options{
      .writing = read_answer_options(arguments, Format::Json), .token = read_token(host), .at_once = thread_count()};
  read_extractor_options(arguments, options.reading);
  options.reading.memory.bytes = memory_budget(arguments);
  PredictionApi api(options);

  const auto load = [&] {
    FeatureBudget memory = options.reading.memory;
    const Model model = load_model(arguments, memory);
    require_support_for(options.writing, model);
    api.use(model, memory.held, terminal);
  };
  const std::string& path = arguments.operands().front();
  auto version = file_version(path);
  load();
  const auto reload_if_replaced = [&] {
    if (const auto now = file_version(path); std::exchange(version, now) == now) return;
    try {
      load();
      terminal.note("reloaded " + printable(path));
    } catch (const std::exception& error) {
      terminal.warning({fmt::format("{}; the earlier model goes on answering", error.what())});
    }
  };

  std::string address;
  const auto bound = [&](int found) {
    address = fmt::format("http://{}:{}/", host.find(':') == std::string::npos ? host : '[' + host + ']', found);
  };
  const auto wait = [&] {
    catch_stop_signals();
    terminal.print(address + '\n');
    terminal.note(fmt::format("drop a picture on that page, or:  curl {}--data-binary @IMAGE {}predict",
                              options.token.empty() ? "" : "--oauth2-bearer \"$SVMTOOL_TOKEN\" ", address));
    terminal.note("Ctrl+C stops");
    while (keep_running(std::chrono::milliseconds(200))) reload_if_replaced();
  };
  constexpr std::size_t kSpareThreads = 16;  // They read requests, and refuse those that find no room.
  server::serve_http({.host = host,
                      .port = port,
                      .max_body_bytes = PredictionApi::kMaxRequestBytes,
                      .threads = options.at_once + Turns::kMaxWaiting + kSpareThreads,
                      .bound = bound,
                      .admit = [&](const server::HttpRequest& request) { return api.admit(request); },
                      .answer = [&](server::HttpRequest request) { return api.answer(std::move(request)); },
                      .wait = wait});
}

}  // namespace

Command serve_command() {
  return {
      .name = "serve",
      .summary = "Answer pictures over HTTP, with a page to try them on",
      .description = fmt::format(
          "POST /predict takes the bytes of an image file, and answers with the JSON that predict prints; a form of "
          "several files gets a list. GET /info, /health and /openapi.json describe the server, and / is a page to "
          "drop a picture on. A bad picture gets the status 422 and the reason. A request may have {} MiB and {} "
          "files, or gets 413. {} requests may wait, for {} s, or get 503. When MODEL is replaced, the new one takes "
          "over. Ctrl+C or SIGTERM stops, after the requests that have begun.",
          PredictionApi::kMaxRequestBytes >> 20U, server::kMaxFormParts, Turns::kMaxWaiting,
          Turns::kLongestWait.count()),
      .operands = {{"MODEL", "A file from svmtool train, which was trained on images"}},
      .groups = {{"Server",
                  {{"--port", Value::Text, "N",
                    fmt::format("The port to listen on; 0 for any that is free (default: {})", kUsualPort)},
                   {"--host", Value::Text, "ADDRESS",
                    "The address to listen on (default: 127.0.0.1, which only this machine can reach). Any other needs "
                    "a token in the variable SVMTOOL_TOKEN, which clients send as Authorization: Bearer TOKEN"},
                   max_pixels_option()}},
                 {"Answers", answer_options()},
                 threshold_options(),
                 abstention_options(),
                 without(stored_network_options(), {"--no-cache", "--cache-size"})},
      .examples = {{"For programs on this machine", "photos.model"},
                   {"With every class's probability, and no label for what is unfamiliar",
                    "photos.model --probabilities --max-novelty 2"},
                   {"For other machines, once SVMTOOL_TOKEN is set", "photos.model --host 0.0.0.0"}},
      .run = run_serve};
}

}  // namespace svmtool::cli
