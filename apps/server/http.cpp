#include "server/http.hpp"

#include <fmt/format.h>

#include <csignal>
#include <system_error>

#include "platform/library.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool::server {
namespace {

const Library& http_module() {
  static const Library library(module_path("svmtool-http.so"), "cannot load the server: {}",
                               "install svmtool whole, or put svmtool-http.so beside it\n"
                               "svmtool suggest and svmtool predict need no server");
  return library;
}

}  // namespace

void serve_http(const HttpService& service) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // A client may hang up at any time.
  const int error = SVMTOOL_FUNCTION(http_module(), svmtool_serve_http)(service);
  if (error == 0) return;
  if (error == EADDRINUSE || error == EACCES) {
    throw Error(fmt::format("cannot listen on port {}: {}", service.port, std::generic_category().message(error)),
                "choose another --port, or 0 for any that is free");
  }
  throw Error(fmt::format("cannot listen on {}: {}", in_quotes(service.host), std::generic_category().message(error)),
              "give --host one of this machine's addresses, or 0.0.0.0 for all");
}

}  // namespace svmtool::server
