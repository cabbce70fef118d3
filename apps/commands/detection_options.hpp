#pragma once

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "svmtool/model.hpp"
#include "svmtool/resources.hpp"

// The options of models that look out for one class: two-class models, and good-parts models.
namespace svmtool::cli {

/// --positive and --miss-rate, for a command that trains.
OptionGroup miss_rate_options();
/// --threshold and --positive, for a command that is given a model.
OptionGroup threshold_options();

/// The model that the first operand names, with any --threshold in the place of its own.
Model load_model(const Arguments& arguments, FeatureBudget& memory);

}  // namespace svmtool::cli
