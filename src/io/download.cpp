#include "io/download.hpp"

#include <curl/curl.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <exception>
#include <memory>
#include <new>
#include <utility>

#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "io/environment.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/version.hpp"

namespace svmtool {
namespace {

struct Curl {
  decltype(&curl_easy_init) init;
  decltype(&curl_easy_setopt) setopt;
  decltype(&curl_easy_perform) perform;
  decltype(&curl_easy_cleanup) cleanup;
  decltype(&curl_easy_strerror) strerror;
};

/// libcurl brings some thirty libraries with it, which would slow every start. So it is loaded on first need.
const Curl& loaded_curl() {
  static const Curl curl = [] {
    void* library = ::dlopen(SVMTOOL_CURL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Error("libcurl is not installed (Debian: libcurl4)");
    Curl found{};
    const auto find = [&]<class Function>(const char* name, Function& function) {
      function = reinterpret_cast<Function>(::dlsym(library, name));
    };
    find("curl_easy_init", found.init);
    find("curl_easy_setopt", found.setopt);
    find("curl_easy_perform", found.perform);
    find("curl_easy_cleanup", found.cleanup);
    find("curl_easy_strerror", found.strerror);
    return found;
  }();
  return curl;
}

/// What libcurl's callbacks share. No exception may pass through it, so one is kept here, and the transfer stopped.
struct Transfer {
  const std::function<void(std::string_view, std::size_t)>& take;
  Observer& observer;
  HttpHeaders headers;
  std::size_t total = 0;
  std::exception_ptr failure;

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
    return succeeds(data, [&](Transfer& transfer) { transfer.take({bytes, size}, transfer.total); }) ? size : 0;
  }

  static int on_progress(void* data, curl_off_t total, curl_off_t /*done*/, curl_off_t /*to_send*/,
                         curl_off_t /*sent*/) {
    static_cast<Transfer*>(data)->total = static_cast<std::size_t>(total);
    return succeeds(data, [](Transfer& transfer) { throw_if_cancelled(transfer.observer); }) ? 0 : 1;
  }
};

}  // namespace

HttpHeaders download(const std::string& url, const std::function<void(std::string_view, std::size_t)>& take,
                     Observer& observer) {
  const Curl& curl = loaded_curl();
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl.init(), curl.cleanup);
  if (!handle) throw std::bad_alloc();
  Transfer transfer{take, observer};
  std::array<char, CURL_ERROR_SIZE> reason{};
  const auto set = [&](CURLoption option, auto value) { curl.setopt(handle.get(), option, value); };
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

  const CURLcode status = curl.perform(handle.get());
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  if (status == CURLE_HTTP_RETURNED_ERROR) throw HttpRefusal(printable(reason.data()));
  if (status != CURLE_OK) throw Error(printable(reason[0] != '\0' ? reason.data() : curl.strerror(status)));
  return std::move(transfer.headers);
}

}  // namespace svmtool
