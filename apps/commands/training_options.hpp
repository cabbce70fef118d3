#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/training.hpp"

// The options that choose kernels and say how they are trained.
namespace svmtool::cli {

/// --kernel, -C and the kernels' parameters, for a command that searches them.
OptionGroup kernel_options(const std::string& default_kernels);

/// The network's options, and --mix.
OptionGroup searched_network_options();
/// --epochs and --flips.
OptionGroup tuning_options();
/// --class-weight, --solver and --split.
OptionGroup training_options();

/// The grid is not yet validated. With no `default_kernels`, the task has its own.
KernelGrid read_kernel_grid(const Arguments& arguments, const std::string& default_kernels);

TrainingOptions read_training_options(const Arguments& arguments, const std::string& default_kernels);

}  // namespace svmtool::cli
