#include <fmt/format.h>

#include <string>
#include <vector>

#include "commands/commands.hpp"
#include "svmtool/names.hpp"
#include "svmtool/network.hpp"

namespace svmtool::cli {
namespace {

void run_fetch(const Arguments& arguments, Terminal& terminal) {
  const std::vector<std::string>& names = arguments.operands();
  terminal.print(printable(fetch_network(names.empty() ? kDefaultNetwork : names.front(), terminal)) + '\n');
}

}  // namespace

Command fetch_command() {
  return {
      .name = "fetch",
      .summary = "Download a network ahead of time, and print its folder",
      .description =
          "The first use of --features deep downloads its network by itself; this does so now, and checks it. The "
          "files go to the cache of Hugging Face's own tools, which HF_HOME moves. HF_ENDPOINT names a mirror, "
          "HF_HUB_OFFLINE=1 forbids downloads, and https_proxy is honoured. Nothing else in svmtool ever goes online.",
      .operands = {{.name = "NETWORK",
                    .help = fmt::format("A DINOv2 on huggingface.co (default: {})", kDefaultNetwork),
                    .optional = true}},
      .examples = {{"A larger network, for --network facebook/dinov2-base", "facebook/dinov2-base"},
                   {"The default one. For a machine that is offline, copy the folder with cp -rL, and pass the copy as "
                    "--network",
                    ""}},
      .run = run_fetch};
}

}  // namespace svmtool::cli
