#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "svmtool/pixels.hpp"

// With --masks, cv and train learn every pixel, unless they are asked for an SVM on tiles.
namespace svmtool::cli {

/// Whether the command learns pixels. If some option asks for tiles without saying so, a note names it.
bool learns_pixels(const Arguments& arguments, Terminal& terminal);

/// Also makes sure that `outputs` can be written.
PixelOptions read_pixel_options(const Arguments& arguments, std::vector<std::string> outputs);

/// After a run with the default features, points to the better ones.
void hint_at_patches(const Arguments& arguments, Terminal& terminal);

}  // namespace svmtool::cli
