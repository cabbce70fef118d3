#include "cli/program.hpp"
#include "commands/commands.hpp"

int main(int argc, char** argv) {
  return svmtool::cli::run_alone(svmtool::cli::train_command(), {argv + 1, argv + argc});
}
