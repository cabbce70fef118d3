#include "cli/program.hpp"
#include "commands/commands.hpp"

int main(int argc, char** argv) {
  return svmtool::cli::run_toolkit(svmtool::cli::all_commands(), {argv + 1, argv + argc});
}
