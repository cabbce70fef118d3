#include "data/readers/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>

#include "base/phrases.hpp"
#include "data/readers/naming.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

using Folders = std::map<std::string, Tree>;

bool share_a_name(const Folders& a, const Folders& b) {
  return std::ranges::any_of(a, [&](const auto& entry) { return b.contains(entry.first); });
}

struct PartFolder {
  PartName name;
  ClassLevel level;
};

/// Folders with the names of parts may still be classes, such as "train" among vehicles. They are parts if a training
/// folder and another share a class or are named alike, or if all folders have such names and one holds classes.
bool are_parts(const std::vector<PartFolder>& parts, std::size_t folder_count) {
  for (const PartFolder& a : parts) {
    if (parts.size() == folder_count && (a.level.classes.size() > 1 || (parts.size() > 2 && a.name.rest.empty())))
      return true;
    for (const PartFolder& b : parts) {
      if (a.name.part != Part::Train || b.name.part == Part::Train) continue;
      const bool stand_out = !a.level.classes.empty() || 2 * parts.size() >= folder_count;
      if (share_a_name(a.level.classes, b.level.classes) || (a.name.rest == b.name.rest && stand_out)) return true;
    }
  }
  return false;
}

class LayoutFinder {
 public:
  LayoutFinder(const std::filesystem::path& root, const ReadOptions& options) : root_(root), options_(options) {}

  Layout find(const Tree& tree) {
    const ClassLevel top = unwrap(tree, /*past_parts=*/false);
    std::vector<PartFolder> parts;
    for (const auto& [name, folder] : top.classes) {
      if (const std::optional<PartName> part = part_named(name); part && !is_class(name))
        parts.push_back({*part, unwrap(folder, /*past_parts=*/true)});
    }
    if (!are_parts(parts, top.classes.size())) {
      if (choose_inside_classes(top)) return layout_;
      choose_part({}, options_);
      const bool lone = top.classes.size() == 1;
      layout_.levels = {lone ? unwrap(top.tree, /*past_parts=*/true) : top};
      return layout_;
    }
    choose(parts);
    for (const auto& entry : top.classes) {
      const auto is_inside = [&](const ClassLevel& level) {
        return level.tree.prefix.starts_with(entry.second.prefix);
      };
      if (std::ranges::none_of(layout_.levels, is_inside))
        layout_.unread.push_back(fmt::format("{} ({})", entry.second.prefix, entry.second.files.size()));
    }
    return layout_;
  }

 private:
  [[nodiscard]] bool is_class(const std::string& name) const { return std::ranges::count(options_.classes, name) > 0; }

  /// Whether `inner` repeats `outer`: it has two folders or more, and nearly all its files have a twin there of the
  /// same name and size. A sample of the twins is compared by content too.
  [[nodiscard]] bool is_copy(const Tree& inner, const Tree& outer) const {
    const Folders own = inner.folders();
    if (own.size() == 1 && inner.loose().empty()) return is_copy(own.begin()->second, outer);
    if (own.size() < 2) return false;
    std::size_t same = 0;
    for (const std::string& file : inner.files) {
      const std::string twin = outer.prefix + file.substr(inner.prefix.size());
      std::error_code ignored;
      const bool is_same =
          std::ranges::binary_search(outer.files, twin) &&
          std::filesystem::file_size(root_ / file, ignored) == std::filesystem::file_size(root_ / twin, ignored);
      const bool is_checked = is_same && same % (inner.files.size() / 10 + 1) == 0;
      if (is_checked && !have_same_bytes(root_ / file, root_ / twin)) return false;
      same += is_same ? 1 : 0;
    }
    return 10 * same >= 9 * inner.files.size();
  }

  /// Descends through wrappers. A wrapper is a lone folder whose images are mostly in sub-folders.
  ClassLevel unwrap(const Tree& tree, bool past_parts) {
    Folders folders = tree.folders();
    std::erase_if(folders, [&](const auto& entry) {
      if (!is_copy(entry.second, tree)) return false;
      layout_.copies.insert(entry.second.prefix);
      return true;
    });
    if (folders.size() != 1) return {tree, folders};
    const auto& [name, lone] = *folders.begin();
    const bool is_repeated_part =
        past_parts && !tree.prefix.empty() && part_named(name) && tree.prefix.ends_with(name + '/');
    const bool wraps =
        (is_repeated_part || 2 * lone.loose().size() < lone.files.size()) && tree.loose().size() < lone.files.size();
    if (!wraps || is_class(name) || (!past_parts && part_named(name) && !holds_parts(lone))) return {tree, folders};
    return unwrap(lone, past_parts);
  }

  static bool holds_parts(const Tree& tree) {
    return std::ranges::count_if(tree.folders(),
                                 [](const auto& entry) { return part_named(entry.first).has_value(); }) > 1;
  }

  /// Reads parts that lie inside the classes, as in cats/train and cats/test. False unless every class is divided so.
  bool choose_inside_classes(const ClassLevel& top) {
    std::map<Part, Folders> parts;
    std::set<Part> present;
    for (const auto& [name, folder] : top.classes) {
      if (!folder.loose().empty()) return false;
      for (const auto& [inner, tree] : folder.folders()) {
        const std::optional<Part> part = plain_part(inner);
        if (!part || !parts[*part].emplace(name, tree).second) return false;
        present.insert(*part);
      }
    }
    if (present.size() < 2 || top.classes.size() < 2) return false;
    const Part chosen = choose_part(present, options_);
    layout_.part = chosen;
    layout_.levels = {{top.tree, chosen == Part::All ? top.classes : parts[chosen]}};
    return true;
  }

  void choose(std::vector<PartFolder> parts) {
    // The one folder of a test part, such as "images", is no class unless the training part has it too.
    const auto training = std::ranges::find(parts, Part::Train, [](const PartFolder& part) { return part.name.part; });
    std::set<Part> present;
    std::set<Part> labelled;
    for (PartFolder& part : parts) {
      Folders& classes = part.level.classes;
      if (classes.size() == 1 && training != parts.end() && !share_a_name(classes, training->level.classes))
        classes.clear();
      present.insert(part.name.part);
      if (!classes.empty()) labelled.insert(part.name.part);
    }
    // Where the test part has no labels, the validation part stands in.
    if (!options_.part && !labelled.contains(Part::Test) && labelled.contains(Part::Validation))
      present.erase(Part::Test);
    const Part chosen = choose_part(present, options_);
    layout_.part = chosen;

    std::erase_if(parts, [&](const PartFolder& part) { return chosen != Part::All && part.name.part != chosen; });
    const auto is_flat = [](const PartFolder& part) { return part.level.classes.empty(); };
    if (!std::ranges::all_of(parts, is_flat)) std::erase_if(parts, is_flat);
    std::vector<std::string> names;
    for (const PartFolder& part : parts) {
      layout_.levels.push_back(part.level);
      names.push_back((root_ / part.level.tree.prefix).string());
    }
    if (chosen == Part::All || parts.size() == 1 || parts[0].level.classes.empty()) return;
    throw Error(fmt::format("several folders could be the part {}: {}", name_of(chosen), list_some(names)),
                "name one of them, or all that should be joined");
  }

  const std::filesystem::path& root_;
  const ReadOptions& options_;
  Layout layout_;
};

}  // namespace

std::map<std::string, Tree> Tree::folders() const {
  Folders found;
  for (auto file = files.begin(); file != files.end();) {
    const std::size_t slash = file->find('/', prefix.size());
    if (slash == std::string::npos) {
      ++file;
      continue;
    }
    const std::string inner = file->substr(0, slash + 1);
    const auto end =
        std::partition_point(file, files.end(), [&](const std::string& other) { return other.starts_with(inner); });
    found[inner.substr(prefix.size(), slash - prefix.size())] = {inner, {file, end}};
    file = end;
  }
  return found;
}

std::vector<std::string> Tree::loose() const {
  std::vector<std::string> found;
  std::ranges::copy_if(files, std::back_inserter(found),
                       [&](const std::string& file) { return file.find('/', prefix.size()) == std::string::npos; });
  return found;
}

Layout find_layout(const std::filesystem::path& root, const Tree& tree, const ReadOptions& options) {
  return LayoutFinder(root, options).find(tree);
}

}  // namespace svmtool
