// write_manual FOLDER: writes the manual pages and the shell completions. It runs during the build.
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "commands/commands.hpp"
#include "manual/manual.hpp"
#include "svmtool/error.hpp"

namespace svmtool::cli {
namespace {

void write_text(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path);
  if (!(file << text << std::flush)) throw Error("cannot write " + path.string());
}

void write_manual(const std::filesystem::path& folder) {
  const std::vector<Command> commands = all_commands();
  write_text(folder / "man1/svmtool.1", toolkit_page(commands));
  for (const Command& command : commands) {
    const std::string page = command_page(command);
    write_text(folder / "man1" / (page_name(command) + ".1"), page);
    if (!command.program.empty()) write_text(folder / "man1" / (command.program + ".1"), page);
  }
  // bash and fish look for a file named after the program; zsh reads the names from the file.
  for (const std::string& program : program_names(commands)) {
    write_text(folder / "bash" / program, bash_completion(commands));
    write_text(folder / "fish" / (program + ".fish"), fish_completion(commands, program));
  }
  write_text(folder / "zsh/_svmtool", zsh_completion(commands));
}

}  // namespace
}  // namespace svmtool::cli

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw svmtool::UsageError("usage: write_manual FOLDER");
    svmtool::cli::write_manual(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
