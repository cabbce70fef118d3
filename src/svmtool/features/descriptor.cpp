#include "svmtool/features/descriptor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "svmtool/base/error.hpp"
#include "svmtool/base/text.hpp"

namespace svmtool {

std::span<const Descriptor> all_descriptors() {
  static const std::array table{
      rgb_descriptor(),
  };
  return table;
}

const Descriptor& find_descriptor(std::string_view name) {
  const auto table = all_descriptors();
  const auto found = std::ranges::find(table, name, &Descriptor::name);
  if (found == table.end()) {
    throw Error(fmt::format("unknown descriptor {}", in_quotes(name)), "a newer version of svmtool may have it");
  }
  return *found;
}

}  // namespace svmtool
