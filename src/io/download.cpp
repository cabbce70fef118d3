#include "io/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <exception>
#include <memory>
#include <new>
#include <thread>
#include <utility>

#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "platform/library.hpp"
#include "platform/system.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// libcurl brings some thirty libraries with it, which would slow every start.
const Library& curl() {
  static const Library library(SVMTOOL_CURL_LIBRARY, "libcurl is not installed (Debian: libcurl4)", "");
  return library;
}

#define SVMTOOL_CURL(name) SVMTOOL_FUNCTION(curl(), name)

/// What libcurl's callbacks share. No exception may pass through C, so one is kept here, and the transfer stopped.
struct Transfer {
  const std::function<void(std::string_view, std::size_t)>& take;
  Observer& observer;
  CURL* handle;
  std::size_t taken = 0;  ///< The bytes that `take` has had, in all attempts.

  // The next three start afresh with each attempt.
  HttpHeaders headers{};
  std::size_t received = 0;
  std::exception_ptr failure{};

  [[nodiscard]] long status() const {
    long code = 0;
    SVMTOOL_CURL(curl_easy_getinfo)(handle, CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  [[nodiscard]] std::size_t amount(CURLINFO which) const {
    curl_off_t value = 0;
    SVMTOOL_CURL(curl_easy_getinfo)(handle, which, &value);
    return static_cast<std::size_t>(std::max<curl_off_t>(value, 0));
  }

  /// The number that follows `key` in a header, or 0.
  [[nodiscard]] std::size_t number_in(const std::string& header, std::string_view key) const {
    const auto found = headers.find(header);
    const std::size_t at = found == headers.end() ? std::string::npos : found->second.find(key);
    std::size_t number = 0;
    if (at != std::string::npos)
      std::from_chars(found->second.data() + at + key.size(), found->second.data() + found->second.size(), number);
    return number;
  }

  /// Gives `take` the new bytes of `piece`. A server that is asked for the rest may send the whole again.
  void pass_on(std::string_view piece) {
    const std::size_t start = status() == 206 ? number_in("content-range", "bytes ") : 0;
    if (start > taken) throw Error("the server sent another part than was asked for");
    const std::size_t known = std::min(taken - start - received, piece.size());
    received += piece.size();
    if (known == piece.size()) return;
    const std::size_t length = amount(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    taken += piece.size() - known;
    take(piece.substr(known), length > 0 ? start + length : 0);
  }

  template <class Step>
  static bool succeeds(void* data, const Step& step) {
    Transfer& transfer = *static_cast<Transfer*>(data);
    try {
      step(transfer);
    } catch (...) {
      transfer.failure = std::current_exception();
    }
    return !transfer.failure;
  }

  static std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t size, void* data) {
    const std::string_view line(bytes, size);
    const std::size_t colon = line.find(':');
    const auto keep = [&](Transfer& transfer) {
      transfer.headers.emplace(lower_case(line.substr(0, colon)), trim(line.substr(colon + 1)));
    };
    return colon == std::string_view::npos || succeeds(data, keep) ? size : 0;
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, void* data) {
    return succeeds(data, [&](Transfer& transfer) { transfer.pass_on({bytes, size}); }) ? size : 0;
  }

  static int on_progress(void* data, curl_off_t /*total*/, curl_off_t /*done*/, curl_off_t /*to_send*/,
                         curl_off_t /*sent*/) {
    return succeeds(data, [](Transfer& transfer) { throw_if_cancelled(transfer.observer); }) ? 0 : 1;
  }
};

/// Whether a connection that had been made was lost.
bool is_cut(CURLcode result, const Transfer& transfer) {
  constexpr std::array kCuts{CURLE_PARTIAL_FILE, CURLE_RECV_ERROR, CURLE_SEND_ERROR,
                             CURLE_GOT_NOTHING,  CURLE_HTTP2,      CURLE_HTTP2_STREAM};
  return std::ranges::count(kCuts, result) > 0 || transfer.taken > 0 ||
         (result == CURLE_OPERATION_TIMEDOUT && transfer.status() != 0);
}

/// The seconds until the next attempt, after `failures` in a row that brought nothing. Throws if there is to be none.
/// As in the hub's own client, there are five more attempts, and a busy server gets 1, 2, 4, 8 and 8 seconds, or as
/// many as it asks for.
std::size_t seconds_to_wait(CURLcode result, const Transfer& transfer, unsigned failures, const std::string& reason) {
  constexpr unsigned kMaxRetries = 5;
  constexpr std::size_t kLongestWait = 300;
  if (result != CURLE_HTTP_RETURNED_ERROR) {
    if (failures >= kMaxRetries || !is_cut(result, transfer)) throw Error(reason);
    return 1;
  }
  const long status = transfer.status();
  if (status != 408 && status != 429 && status < 500) throw HttpRefusal(reason, status);
  // The hub's RateLimit header gives the seconds until the limit is reset, as t.
  const std::size_t asked =
      std::max(transfer.amount(CURLINFO_RETRY_AFTER), status == 429 ? transfer.number_in("ratelimit", "t=") : 0);
  if (failures >= kMaxRetries || asked > kLongestWait) {
    throw Error(reason, asked > 0 ? fmt::format("the server is busy: try again in {} seconds", asked)
                                  : "the server is busy or down: try again later");
  }
  return asked > 0 ? asked : std::size_t{1} << std::min(failures, 3U);
}

void pause_for(std::size_t seconds, Observer& observer) {
  for (std::size_t tenths = 0; tenths < 10 * seconds; ++tenths) {
    throw_if_cancelled(observer);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

}  // namespace

HttpHeaders download(const std::string& url, const std::function<void(std::string_view, std::size_t)>& take,
                     Observer& observer) {
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(SVMTOOL_CURL(curl_easy_init)(), SVMTOOL_CURL(curl_easy_cleanup));
  if (!handle) throw std::bad_alloc();
  Transfer transfer{take, observer, handle.get()};
  std::array<char, CURL_ERROR_SIZE> reason{};
  const auto set_option = SVMTOOL_CURL(curl_easy_setopt);
  const auto set = [&](CURLoption option, auto value) { set_option(handle.get(), option, value); };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, fmt::format("svmtool/{}", release()).c_str());
  set(CURLOPT_PROTOCOLS_STR, url.starts_with("http:") ? "http,https" : "https");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 10L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, 20L);
  set(CURLOPT_LOW_SPEED_LIMIT, 100L);  // Fewer bytes a second than this, for a minute, count as a lost connection.
  set(CURLOPT_LOW_SPEED_TIME, 60L);
  set(CURLOPT_ERRORBUFFER, reason.data());
  set(CURLOPT_HEADERFUNCTION, Transfer::on_header);
  set(CURLOPT_WRITEFUNCTION, Transfer::on_body);
  set(CURLOPT_XFERINFOFUNCTION, Transfer::on_progress);
  set(CURLOPT_NOPROGRESS, 0L);
  for (const CURLoption data : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) set(data, &transfer);
  // Proxies that inspect traffic bring an authority of their own, so curl's variable overrides the Python package's.
  for (const char* name : {"SVMTOOL_CA_BUNDLE", "CURL_CA_BUNDLE"}) {
    if (!environment(name).empty()) set(CURLOPT_CAINFO, environment(name).c_str());
  }

  for (unsigned failures = 0;; ++failures) {
    const std::size_t before = transfer.taken;
    const CURLcode result = SVMTOOL_CURL(curl_easy_perform)(handle.get());
    if (transfer.failure) std::rethrow_exception(transfer.failure);
    if (result == CURLE_OK) return std::move(transfer.headers);
    if (transfer.taken > before) failures = 0;
    const std::string why = printable(reason[0] != '\0' ? reason.data() : SVMTOOL_CURL(curl_easy_strerror)(result));
    const std::size_t seconds = seconds_to_wait(result, transfer, failures, why);
    observer.note(fmt::format("{}; {} in {} s", why, transfer.taken > 0 ? "resuming" : "trying again", seconds));
    pause_for(seconds, observer);
    transfer.headers.clear();
    transfer.received = 0;
    if (transfer.taken > 0) set(CURLOPT_RANGE, fmt::format("{}-", transfer.taken).c_str());
  }
}

}  // namespace svmtool
