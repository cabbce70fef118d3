#include "server/guards.hpp"

namespace svmtool::server {

bool starts_with_secret(std::string_view path, std::string_view secret) {
  if (path.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned>(path[i] ^ secret[i]);
  return difference == 0;
}

bool is_loopback_host(const std::string& host) {
  const std::size_t colon = host.find(':');
  const std::string name = host.substr(0, colon);
  return (name == kLoopback || name == "localhost") &&
         (colon == std::string::npos || host.find_first_not_of("0123456789", colon + 1) == std::string::npos);
}

HttpResponse guarded(HttpResponse response) {
  response.headers.insert({{"Content-Security-Policy",
                            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
                            "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                            "require-trusted-types-for 'script'"},
                           {"Cross-Origin-Resource-Policy", "same-origin"},
                           {"Cross-Origin-Opener-Policy", "same-origin"},
                           {"Referrer-Policy", "same-origin"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"Cache-Control", "no-store"}});
  return response;
}

std::optional<HttpResponse> page_file(const std::string& name) {
  static const std::map<std::string, std::string> types{{"html", "text/html"},
                                                        {"css", "text/css"},
                                                        {"js", "text/javascript"},
                                                        {"svg", "image/svg+xml"},
                                                        {"json", "application/json"}};
  const auto file = page_files().find(name);
  if (file == page_files().end()) return std::nullopt;
  return guarded({200, types.at(name.substr(name.rfind('.') + 1)) + "; charset=utf-8", file->second});
}

}  // namespace svmtool::server
