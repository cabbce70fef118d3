#include <httplib.h>
#include <sys/socket.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <future>
#include <string>
#include <utility>

#include "server/http.hpp"

namespace svmtool::server {
namespace {

/// A client that is cut off while it sends sees no answer, so a body of up to this many times the limit is read.
constexpr std::size_t kDrained = 16;

HttpRequest request_of(const httplib::Request& request) {
  return {request.method, request.path, request.get_header_value("Host"), request.get_header_value("Origin"),
          request.get_header_value("Authorization")};
}

HttpResponse failure(int status, const std::string& reason) {
  return {status, "application/json", R"({"error":")" + reason + "\"}\n"};
}

HttpResponse too_large(const HttpService& service) {
  return failure(413, "the request is over the limit of " + std::to_string(service.max_body_bytes >> 20U) +
                          " MiB, or of " + std::to_string(kMaxFormParts) + " parts in a form");
}

/// Admits or refuses a request by its headers. A stated length of over `most` bytes is refused too.
HttpResponse check_headers(const HttpService& service, const httplib::Request& request, std::size_t most) {
  // The library would compress with Brotli at its slowest, for answers that are small.
  // The cast is safe, since the request itself is not const.
  const_cast<httplib::Request&>(request).headers.erase("Accept-Encoding");
  const_cast<httplib::Request&>(request).ranges.clear();  // Ranges are ignored: a part of an answer is of no use.
  HttpResponse verdict = service.admit(request_of(request));
  if (verdict.status != 200) return verdict;
  return std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) > most ? too_large(service)
                                                                                               : verdict;
}

void send(const HttpResponse& ours, httplib::Response& response) {
  response.status = ours.status;
  for (const auto& [name, value] : ours.headers) response.set_header(name, value);
  response.set_content(ours.body, ours.type);
}

/// The library limits only a length that is declared. This also counts a body that is chunked or compressed.
void answer_post(const HttpService& service, const httplib::Request& request, const httplib::ContentReader& read,
                 httplib::Response& response) {
  HttpRequest ours = request_of(request);
  ours.is_form = request.is_multipart_form_data();
  std::size_t size = 0;
  const auto keep = [&](const char* bytes, std::size_t count) {
    std::string& content = ours.parts.empty() ? ours.body : ours.parts.back().content;
    if ((size += count) <= service.max_body_bytes) content.append(bytes, count);
    return size <= kDrained * service.max_body_bytes;
  };
  const auto start_part = [&](const httplib::MultipartFormData& part) {
    size += ours.parts.size() < kMaxFormParts ? part.name.size() + part.filename.size() : service.max_body_bytes / 64;
    if (ours.parts.size() <= kMaxFormParts) ours.parts.push_back({part.name, part.filename, ""});
    return size <= kDrained * service.max_body_bytes;
  };
  // Without either header there is no body, but the library would wait for one.
  const bool has_body = request.has_header("Content-Length") || request.has_header("Transfer-Encoding");
  const bool is_whole = !has_body || (ours.is_form ? read(start_part, keep) : read(keep));
  if (size > service.max_body_bytes || ours.parts.size() > kMaxFormParts || response.status == 413) {
    send(too_large(service), response);
  } else {
    send(is_whole ? service.answer(std::move(ours)) : failure(400, "the request's body is cut off or malformed"),
         response);
  }
}

/// `listening` is set to the server's socket.
void configure(httplib::Server& server, const HttpService& service, socket_t& listening) {
  server.new_task_queue = [&] { return new httplib::ThreadPool(service.threads); };
  // The library's default is SO_REUSEPORT, with which a second server would get half of our requests.
  server.set_socket_options([&](socket_t socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    listening = socket;
  });
  server.set_tcp_nodelay(true);
  server.set_keep_alive_timeout(1);
  server.set_keep_alive_max_count(1);  // The body of a refused request is not read, and must not pass for another.
  server.set_payload_max_length(service.max_body_bytes);
  server.set_expect_100_continue_handler([&](const httplib::Request& request, httplib::Response& response) {
    const HttpResponse verdict = check_headers(service, request, service.max_body_bytes);
    if (verdict.status == 200) return 100;
    send(verdict, response);
    return verdict.status;
  });
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    const HttpResponse verdict = check_headers(service, request, kDrained * service.max_body_bytes);
    if (verdict.status == 200 && request.method == "POST") return httplib::Server::HandlerResponse::Unhandled;
    send(verdict.status == 200 ? service.answer(request_of(request)) : verdict, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Post(".{1,200}", [&](const httplib::Request& request, httplib::Response& response,
                              const httplib::ContentReader& read) { answer_post(service, request, read, response); });
}

/// Runs the server on a thread of its own until it is destroyed.
class Listener {
 public:
  explicit Listener(httplib::Server& server)
      : server_(server), done_(std::async(std::launch::async, [&server] { server.listen_after_bind(); })) {
    // Wait until the server runs, since `stop` has no effect before that.
    while (!server.is_running() && done_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    }
  }
  ~Listener() { server_.stop(); }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

 private:
  httplib::Server& server_;
  std::future<void> done_;
};

}  // namespace
}  // namespace svmtool::server

int svmtool_serve_http(const svmtool::server::HttpService& service) {
  httplib::Server server;
  socket_t listening = -1;
  svmtool::server::configure(server, service, listening);
  errno = 0;
  const int port = service.port == 0                                 ? server.bind_to_any_port(service.host)
                   : server.bind_to_port(service.host, service.port) ? service.port
                                                                     : -1;
  if (port < 0) return listening < 0 || errno == 0 ? EADDRNOTAVAIL : errno;
  ::listen(listening, SOMAXCONN);  // The library leaves room for 5 connections, and a sixth would wait for a second.
  service.bound(port);
  const svmtool::server::Listener listener(server);
  service.wait();
  return 0;
}
