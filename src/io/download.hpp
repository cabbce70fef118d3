#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// A response's headers, by their names in lower case. Where redirects repeat a name, the first counts.
using HttpHeaders = std::map<std::string, std::string>;

/// The server was reached, and refused the request.
struct HttpRefusal : Error {
  HttpRefusal(const std::string& reason, long code) : Error(reason), status(code) {}
  long status;
};

/// Gets `url`, through redirects and the proxies that the environment names. `take` gets each piece of the body, and
/// the size of the whole, or 0 if that is unknown. Throws an Error with the bare reason unless all of it came.
/// A busy server is asked again after a wait, and a transfer that is cut is resumed, so `take` gets each byte once.
HttpHeaders download(const std::string& url, const std::function<void(std::string_view, std::size_t)>& take,
                     Observer& observer);

}  // namespace svmtool
