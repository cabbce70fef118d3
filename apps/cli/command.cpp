#include "cli/command.hpp"

#include <algorithm>

namespace svmtool::cli {

Option output_option(const std::string& placeholder, const std::string& help) {
  return {"--output", Value::File, placeholder, help, {}, "-o", /*required=*/true};
}

OptionGroup without(OptionGroup group, const std::set<std::string>& flags) {
  std::erase_if(group.options, [&](const Option& option) { return flags.contains(option.flag); });
  return group;
}

OptionGroup reworded(OptionGroup group, const std::string& flag, const std::string& help) {
  std::ranges::find(group.options, flag, &Option::flag)->help = help;
  return group;
}

OptionGroup general_options() {
  return {"General",
          {{"--threads", Value::Text, "N", "Threads to use (default: one for each core). Results do not depend on it"},
           {"--memory", Value::Text, "SIZE",
            "Memory budget, such as 512M or 4G (default: half of the machine's or the container's)"},
           {"--seed", Value::Text, "N", "Seed of all random choices (default: 0)"},
           {.flag = "--force", .help = "Let an output replace a file that svmtool did not write. Inputs stay safe"},
           {.flag = "--quiet", .help = "No progress bars or hints; warnings still appear", .short_flag = "-q"},
           {.flag = "--help", .help = "Show the options of the common jobs", .short_flag = "-h"},
           {.flag = "--help-all", .help = "Show every option"},
           {.flag = "--version", .help = "Show the version"}}};
}

std::vector<OptionGroup> all_groups(const Command& command) {
  std::vector<OptionGroup> groups = command.groups;
  groups.push_back(general_options());
  return groups;
}

std::vector<Option> options_in(const std::vector<OptionGroup>& groups) {
  std::vector<Option> options;
  for (const OptionGroup& group : groups) options.insert(options.end(), group.options.begin(), group.options.end());
  return options;
}

}  // namespace svmtool::cli
