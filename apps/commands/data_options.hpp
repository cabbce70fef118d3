#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "svmtool/dataset/load.hpp"

// The options that say what data to read, and how to turn it into features.
namespace svmtool::cli {

Operand data_operand();
OptionGroup data_options();
OptionGroup feature_options();
Option max_pixels_option();

std::size_t memory_budget(const Arguments& arguments);
std::optional<std::uint64_t> read_max_pixels(const Arguments& arguments);
std::optional<Shard> read_shard(const Arguments& arguments);

/// Also makes sure that `outputs` can be written, and are none of the command's inputs.
LoadOptions read_load_options(const Arguments& arguments, std::vector<std::string> outputs = {});

/// After a run on images with the default features, points to the better ones.
void hint_at_rich(const Arguments& arguments, const Dataset& data, Terminal& terminal);

}  // namespace svmtool::cli
