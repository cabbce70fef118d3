#include "data/regions/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "data/readers/naming.hpp"
#include "platform/files.hpp"

namespace svmtool {
namespace {

/// The names of parts among the folders between one of `roots` and `image`, the outermost first.
std::vector<PartName> parts_on_the_way(const std::string& image, std::span<const std::string> roots) {
  std::vector<PartName> names;
  for (const std::string& root : roots) {
    const std::string prefix = (std::filesystem::path(root) / "").string();
    if (!image.starts_with(prefix)) continue;
    for (const auto& folder : std::filesystem::path(image.substr(prefix.size())).parent_path()) {
      if (const std::optional<PartName> name = part_named(folder.string())) names.push_back(*name);
    }
    break;
  }
  return names;
}

/// A folder is a part only if another part is named alike: "train_station" beside "test_site" is none.
std::vector<std::optional<Part>> parts_of_images(std::span<const Sample> images, std::span<const std::string> roots) {
  std::vector<std::vector<PartName>> names;
  std::map<std::string, std::set<Part>> named_alike;
  for (const Sample& image : images) {
    for (const PartName& name : names.emplace_back(parts_on_the_way(image.path, roots)))
      named_alike[name.rest].insert(name.part);
  }
  std::vector<std::optional<Part>> parts;
  for (const std::vector<PartName>& own : names) {
    const auto name = std::ranges::find_if(own, [&](const PartName& one) { return named_alike[one.rest].size() > 1; });
    parts.push_back(name == own.end() ? std::nullopt : std::optional(name->part));
  }
  return parts;
}

}  // namespace

void keep_marked_part(std::vector<Sample>& images, std::span<const std::string> folders, const Masks& masks,
                      const ReadOptions& options, Account& account) {
  const std::vector<std::optional<Part>> parts = parts_of_images(images, folders);
  std::set<Part> present;
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (const std::optional<Part> part = parts[i]; part && masks.covers(images[i].path)) present.insert(*part);
  }
  const Part chosen = naming_file(list_some(folders), [&] { return choose_part(present, options); });
  if (chosen == Part::All) return;
  Indices kept = all_indices(images.size());
  const std::size_t others = std::erase_if(kept, [&](std::size_t i) { return parts[i] != chosen; });
  account.add(fmt::format("`part` {}: {}, and not {}", name_of(chosen), count_of(kept.size(), "picture"),
                          count_of(others, "other")));
  images = select(images, kept);
}

}  // namespace svmtool
