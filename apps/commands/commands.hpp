#pragma once

#include <vector>

#include "cli/command.hpp"

namespace svmtool::cli {

Command cv_command();
Command train_command();
Command predict_command();
Command eval_command();
Command map_command();
Command label_command();
Command suggest_command();
Command extract_command();
Command audit_command();
Command gram_command();
Command boundary_command();
Command info_command();
Command fetch_command();

inline std::vector<Command> all_commands() {
  return {cv_command(),       train_command(),   predict_command(), eval_command(),  map_command(),
          label_command(),    suggest_command(), extract_command(), audit_command(), gram_command(),
          boundary_command(), info_command(),    fetch_command()};
}

}  // namespace svmtool::cli
