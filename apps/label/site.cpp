#include "label/site.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <exception>
#include <map>
#include <string_view>
#include <utility>

#include "label/page_files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool::label {
namespace {

std::string random_prefix() {
  std::array<unsigned char, 16> bytes{};
  if (::getentropy(bytes.data(), bytes.size()) != 0) throw Error("the system gives no random numbers");
  return fmt::format("/{:02x}/", fmt::join(bytes, ""));
}

/// It takes the same time wherever the two differ.
bool starts_with_secret(std::string_view path, std::string_view secret) {
  if (path.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned>(path[i] ^ secret[i]);
  return difference == 0;
}

/// Any port will do, so that a tunnel may use another.
bool is_loopback_host(const std::string& host) {
  const std::size_t colon = host.find(':');
  const std::string name = host.substr(0, colon);
  return (name == kLoopback || name == "localhost") &&
         (colon == std::string::npos || host.find_first_not_of("0123456789", colon + 1) == std::string::npos);
}

HttpResponse guarded(HttpResponse response) {
  response.headers.insert({{"Content-Security-Policy",
                            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                            "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                            "require-trusted-types-for 'script'"},
                           {"Cross-Origin-Resource-Policy", "same-origin"},
                           {"Cross-Origin-Opener-Policy", "same-origin"},
                           {"Referrer-Policy", "same-origin"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"Cache-Control", "no-store"}});
  return response;
}

HttpResponse plain(int status, const std::string& text) {
  return guarded({status, "text/plain; charset=utf-8", as_utf8(text) + '\n'});
}

}  // namespace

Site::Site(Page page, int port)
    : page_(std::move(page)), port_(port), prefix_(random_prefix()), invitation_(random_prefix()) {}

std::string Site::address() const { return fmt::format("http://{}:{}{}", kLoopback, port_, prefix_); }

std::string Site::invitation() const { return fmt::format("http://{}:{}{}", kLoopback, port_, invitation_); }

HttpResponse Site::admit(const HttpRequest& request) {
  // Another site can point a name of its own at this machine, or have a browser send requests here.
  if (!is_loopback_host(request.host)) return plain(403, "This page answers only as 127.0.0.1 or localhost.");
  if (!request.origin.empty() && request.origin != "http://" + request.host)
    return plain(403, "Other sites may not use this page.");
  if (starts_with_secret(request.path, prefix_)) return {};
  const bool lacks_slash = starts_with_secret(request.path + '/', prefix_);
  if (lacks_slash || (starts_with_secret(request.path, invitation_) && !invited_.exchange(true)))
    return guarded({303, "text/plain", "", {{"Location", prefix_}}});
  return plain(403, "Open the whole address that svmtool label printed. It is new at each start.");
}

HttpResponse Site::answer(const HttpRequest& request) {
  constexpr std::string_view kCalls = "api/";
  const std::string name = request.path.substr(prefix_.size());
  const bool is_call = name.starts_with(kCalls);
  if (request.method != (is_call ? "POST" : "GET")) return plain(405, "That method is not allowed here.");
  try {
    return is_call ? guarded(page_.call(name.substr(kCalls.size()), request.body)) : fetch(name);
  } catch (const Error& error) {
    return plain(404, error.what());
  } catch (const std::exception& error) {
    return plain(500, error.what());
  }
}

HttpResponse Site::fetch(const std::string& name) {
  static const std::map<std::string, std::string> types{
      {"html", "text/html"}, {"css", "text/css"}, {"js", "text/javascript"}, {"svg", "image/svg+xml"}};
  if (const auto file = page_files().find(name.empty() ? page_.file : name); file != page_files().end()) {
    const std::string extension = file->first.substr(file->first.rfind('.') + 1);
    return guarded({200, types.at(extension) + "; charset=utf-8", file->second});
  }
  if (const std::size_t slash = name.find('/'); slash != std::string::npos) {
    std::size_t id = 0;
    const char* end = name.data() + name.size();
    const auto parsed = std::from_chars(name.data() + slash + 1, end, id);
    const auto picture =
        parsed.ec == std::errc() && parsed.ptr == end ? page_.picture(name.substr(0, slash), id) : std::nullopt;
    if (picture) return guarded(*picture);
  }
  return plain(404, "There is no such page.");
}

}  // namespace svmtool::label
