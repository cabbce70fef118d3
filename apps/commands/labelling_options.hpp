#pragma once

#include <vector>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "svmtool/features.hpp"
#include "svmtool/labelling.hpp"

// The options of commands that take a folder without labels.
namespace svmtool::cli {

Operand folder_operand();
Option sheet_option();
/// `own`, and then the groups that label and suggest share.
std::vector<OptionGroup> labelling_groups(OptionGroup own);
LabellingOptions read_labelling_options(const Arguments& arguments);

/// DATA, for a command that can do without labels.
Operand any_data_operand();
Option no_labels_option();
/// Lets `options` do without labels if that was asked for, or if DATA is a folder that has none.
void allow_no_labels(const Arguments& arguments, LoadOptions& options, Terminal& terminal);

}  // namespace svmtool::cli
