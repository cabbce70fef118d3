#pragma once

#include <nlohmann/json.hpp>

namespace svmtool {

/// The values from which a template is filled.
using View = nlohmann::ordered_json;

}  // namespace svmtool
