#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

// All that label and serve need of HTTP. The library behind it loads OpenSSL, which would slow every start of the
// program. So it is wrapped in a module of its own, http_module/, which is loaded on first need.
namespace svmtool::server {

constexpr const char* kLoopback = "127.0.0.1";

/// The most parts that a form may have.
constexpr std::size_t kMaxFormParts = 1000;

struct FormPart {
  std::string field;
  std::string file_name;
  std::string content;
};

struct HttpRequest {
  std::string method;
  std::string path;
  std::string host;  ///< These three headers are empty if they were not sent.
  std::string origin;
  std::string authorization;
  std::string body{};
  bool is_form = false;  ///< The body was multipart/form-data, and is in `parts`.
  std::vector<FormPart> parts{};
};

struct HttpResponse {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers{};
};

struct HttpService {
  std::string host = kLoopback;  ///< The address to listen on.
  int port = 0;                  ///< 0 for any that is free.
  std::size_t max_body_bytes = 0;
  /// Each connection holds a thread, and a browser keeps six open. Further ones wait.
  std::size_t threads = 24;
  /// Called first, with the port.
  std::function<void(int)> bound;
  /// Judges a request before its body is read. A status of 200 admits it.
  std::function<HttpResponse(const HttpRequest&)> admit;
  /// Called on several threads. Neither this nor `admit` may throw.
  std::function<HttpResponse(HttpRequest)> answer;
  /// Requests are taken until this returns. Those that have begun are then finished.
  std::function<void()> wait;
};

/// Throws if the module or the port cannot be had.
void serve_http(const HttpService& service);

}  // namespace svmtool::server

/// What the module exports. Returns 0, or why the port cannot be had, as an `errno`.
extern "C" __attribute__((visibility("default"))) int svmtool_serve_http(const svmtool::server::HttpService& service);
