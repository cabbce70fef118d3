#pragma once

#include <map>
#include <string>

namespace svmtool::server {

/// The text of each file in page/, by its name. CMake writes the definition.
const std::map<std::string, std::string>& page_files();

}  // namespace svmtool::server
