#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/pixels.hpp"
#include "svmtool/training.hpp"

// The options that say how a model is trained.
namespace svmtool::cli {

/// --kernel, -C and the kernels' parameters, for a command that searches them.
OptionGroup kernel_options(const std::string& default_kernels);

/// The network's options, and --mix.
OptionGroup searched_network_options();
/// --epochs and --flips.
OptionGroup tuning_options();
/// --class-weight, --solver and --split.
OptionGroup training_options();
/// --positive and --miss-rate.
OptionGroup miss_rate_options();

/// The grid is not yet validated. With no `default_kernels`, the task has its own.
KernelGrid read_kernel_grid(const Arguments& arguments, const std::string& default_kernels);

TrainingOptions read_training_options(const Arguments& arguments, const std::string& default_kernels);

/// With --masks, cv and train learn every pixel, unless some option asks for an SVM on tiles. If that option is not
/// --tile, a note names it.
bool learns_pixels(const Arguments& arguments, Terminal& terminal);

/// Also makes sure that `outputs` can be written.
PixelOptions read_pixel_options(const Arguments& arguments, std::vector<std::string> outputs);

/// After a run on pixels with the default features, suggests the better ones.
void hint_at_deep_features(const Arguments& arguments, Terminal& terminal);

}  // namespace svmtool::cli
