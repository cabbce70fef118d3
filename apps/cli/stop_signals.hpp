#pragma once

#include <chrono>

// For commands that run until they are told to stop.
namespace svmtool::cli {

/// From now on Ctrl+C, a plain kill and a closed terminal do not end the program at once. A second Ctrl+C does.
void catch_stop_signals();

/// Returns false as soon as one of those has come, and true if none comes for as long as `pause`.
bool keep_running(std::chrono::milliseconds pause);

}  // namespace svmtool::cli
