#pragma once

#include <map>
#include <string>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"

// train --like. Most settings can be read off a model. The rest are recorded in it, if they were given.
namespace svmtool::cli {

/// The given options that a model would not show otherwise, for `Model::with_recorded_options`.
std::map<std::string, std::string> options_to_record(const Arguments& arguments);

/// Adds each setting of the model that --like names, unless it is given or conflicts with a given one. A note lists
/// the added settings.
Arguments with_settings_of_model(const Arguments& given, Terminal& terminal);

}  // namespace svmtool::cli
