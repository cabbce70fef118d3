#include "server/site.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <exception>
#include <string_view>
#include <utility>

#include "server/guards.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool::server {
namespace {

std::string random_prefix() {
  std::array<unsigned char, 16> bytes{};
  if (::getentropy(bytes.data(), bytes.size()) != 0) throw Error("the system gives no random numbers");
  return fmt::format("/{:02x}/", fmt::join(bytes, ""));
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
  if (const std::optional<HttpResponse> file = page_file(name.empty() ? page_.file : name)) return *file;
  if (const std::size_t slash = name.find('/'); slash != std::string::npos) {
    std::size_t id = 0;
    const char* end = name.data() + name.size();
    const auto parsed = std::from_chars(name.data() + slash + 1, end, id);
    const auto image =
        parsed.ec == std::errc() && parsed.ptr == end ? page_.image(name.substr(0, slash), id) : std::nullopt;
    if (image) return guarded(*image);
  }
  return plain(404, "There is no such page.");
}

}  // namespace svmtool::server
