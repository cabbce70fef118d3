#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>

namespace svmtool {

/// The text of each file in templates/, by its name. CMake writes the definition.
const std::map<std::string, std::string>& template_files();

/// The values from which a template is filled.
using View = nlohmann::ordered_json;

/// Fills the Mustache template `name` with the values of `view`. Every file in templates/ can be used as a partial.
///
/// Strings may hold any bytes: `{{name}}` makes them printable text, safe in the elements and quoted attributes of both
/// HTML and XML. `{{{name}}}` is only for the result of another template. Null and the empty string count as false.
/// Fractional numbers are taken for coordinates, and get one decimal.
std::string fill_template(const std::string& name, const View& view);

}  // namespace svmtool
