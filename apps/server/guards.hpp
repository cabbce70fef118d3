#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "server/http.hpp"

// What keeps other sites and other people from the pages of label and serve.
namespace svmtool::server {

/// Compares in constant time, so that timing does not reveal where the two differ.
bool starts_with_secret(std::string_view path, std::string_view secret);

/// Whether a Host header names this machine. Any port will do, so that a tunnel may use another.
bool is_loopback_host(const std::string& host);

/// Adds the headers that keep a browser from framing, caching or sharing `response`.
HttpResponse guarded(HttpResponse response);

/// The text of each file in page/, by its name. CMake writes the definition.
const std::map<std::string, std::string>& page_files();

/// The file of that name in page/ as a guarded response, if there is one.
std::optional<HttpResponse> page_file(const std::string& name);

}  // namespace svmtool::server
