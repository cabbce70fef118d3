#include "svmtool/painting.hpp"
#include "svmtool/names.hpp"

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace svmtool {

std::string training_command(const PaintingSession& session) {
  const PaintingOptions& options = session.options();
  // A word that starts with a dash would be taken for a flag.
  const auto word = [](const std::string& path) { return shell_word(path.starts_with('-') ? "./" + path : path); };
  const RegionOptions& regions = options.loading.regions;
  return fmt::format("svmtool train {} --masks {}{} --features deep -o painted.model", word(options.folder),
                     word(regions.masks), regions.dots ? " --task count" : "");
}

}  // namespace svmtool
