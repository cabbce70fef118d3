#pragma once

#include <vector>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"

// Each command has a source file of its name. It describes the command, and runs it on Arguments and a Terminal.
namespace svmtool::cli {

Command cv_command();
Command train_command();
Command predict_command();
Command eval_command();
Command map_command();
Command export_command();
Command serve_command();
Command label_command();
Command suggest_command();
Command extract_command();
Command audit_command();
Command gram_command();
Command boundary_command();
Command info_command();
Command fetch_command();

inline std::vector<Command> all_commands() {
  std::vector<Command> all;
  const auto add = [&](const char* job, const std::vector<Command>& commands) {
    for (const Command& command : commands) all.emplace_back(command).job = job;
  };
  add("Classify pictures, predict numbers, or find defects",
      {cv_command(), train_command(), predict_command(), eval_command()});
  add("Start from a folder without labels", {label_command(), suggest_command()});
  add("Map a large image", {map_command()});
  add("Put a model to work", {export_command(), serve_command()});
  add("Look after data and models", {audit_command(), extract_command(), info_command(), fetch_command()});
  add("Study kernels", {gram_command(), boundary_command()});
  return all;
}

}  // namespace svmtool::cli
