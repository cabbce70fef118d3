#pragma once

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "svmtool/model.hpp"
#include "svmtool/resources.hpp"

// The options of commands that load a model, and may move the threshold at which it flags a class.
namespace svmtool::cli {

/// --threshold and --positive.
OptionGroup threshold_options();

/// The model that the first operand names, with any --threshold in the place of its own.
Model load_model(const Arguments& arguments, FeatureBudget& memory);

}  // namespace svmtool::cli
