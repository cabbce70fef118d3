#pragma once

#include <functional>
#include <map>
#include <string>

// All that the labelling page needs of HTTP. The library behind it loads OpenSSL, which would slow every start of the
// program. So it is wrapped in a module of its own, http_module/, which is loaded on first need.
namespace svmtool::label {

constexpr const char* kLoopback = "127.0.0.1";

struct HttpRequest {
  std::string method;
  std::string path;
  std::string host;  ///< These two headers are empty if they were not sent.
  std::string origin;
  std::string body;
};

struct HttpResponse {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers{};
};

struct HttpService {
  int port = 0;  ///< 0 for any that is free.
  std::size_t max_body_bytes = 0;
  /// Called first, with the port.
  std::function<void(int)> bound;
  /// Judges a request before its body is read. A status of 200 admits it.
  std::function<HttpResponse(const HttpRequest&)> admit;
  /// Called on several threads. Neither this nor `admit` may throw.
  std::function<HttpResponse(const HttpRequest&)> answer;
  /// Requests are answered until this returns.
  std::function<void()> wait;
};

/// Listens on the loopback address alone. Throws if the module or the port cannot be had.
void serve_http(const HttpService& service);

}  // namespace svmtool::label

/// What the module exports. Returns 0, or why the port cannot be had, as an `errno`.
extern "C" __attribute__((visibility("default"))) int svmtool_serve_http(const svmtool::label::HttpService& service);
