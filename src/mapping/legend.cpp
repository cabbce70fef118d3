#include "mapping/legend.hpp"

#include <algorithm>

#include "data/regions/class_names.hpp"
#include "image/class_colours.hpp"

namespace svmtool {

std::vector<MapKey> make_legend(std::span<const std::string> classes, std::span<const std::uint16_t> values) {
  const bool are_values = std::ranges::count(classes, 0, value_named) == 0;
  std::vector<MapKey> legend;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const std::uint16_t usual = are_values ? value_named(classes[c]) : static_cast<std::uint16_t>(c + 1);
    legend.push_back({classes[c], values.empty() ? usual : values[c], class_colour(classes[c], c)});
  }
  return legend;
}

}  // namespace svmtool
