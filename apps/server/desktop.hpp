#pragma once

#include <string>

namespace svmtool::server {

/// Asks the desktop to open `address`, and does not wait. False if there is no desktop to ask.
bool open_browser(const std::string& address);

}  // namespace svmtool::server
