#include "labelling/sheet_names.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "data/readers/image_finder.hpp"
#include "data/readers/row_images.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

struct NamedColumn {
  std::map<std::string, std::string> names;
  std::size_t found = 0;
  std::string searched{};  ///< One of the files that were looked up, if any were.
};

class NameFinder {
 public:
  NameFinder(const SampleTable& table, const SheetPaths& paths, const ImageNames& images, Observer& observer)
      : table_(table),
        paths_(paths),
        images_(images),
        roots_{ImageFinder(paths.sheet_folder, observer), ImageFinder(paths.image_folder, observer),
               ImageFinder(fs::current_path(), observer)} {}

  NamedColumn read(const Column& column, bool may_search) {
    NamedColumn named;
    std::vector<std::string> lost;
    for (const std::string& cell : column.values) {
      const std::optional<std::string> name = as_path(cell);
      if (!name) lost.push_back(cell);
      named.names[cell] = name ? *name : inside(roots_[0].as_written(cell, table_.lines()));
      named.found += name && !name->empty() ? 1 : 0;
    }
    if (may_search && lost.size() > named.found) search(column, lost, named);
    return named;
  }

 private:
  /// The name of `file`, from its spelling alone. Empty if it lies outside the folder.
  [[nodiscard]] std::string inside(const fs::path& file) const {
    const std::string name = file.lexically_normal().lexically_relative(paths_.image_folder).string();
    return name.starts_with("../") ? "" : name;
  }

  /// The name of the image at the path `cell`. Nothing if there is no such file, and "" if the file is not one of ours.
  std::optional<std::string> as_path(const std::string& cell) {
    for (const ImageFinder& root : roots_) {
      const fs::path file = root.as_written(cell, table_.lines());
      if (std::string name = inside(file); images_.contains(name)) return name;
      std::error_code ignored;
      if (fs::is_regular_file(file, ignored)) return through_links(file);
    }
    return std::nullopt;
  }

  std::string through_links(const fs::path& file) {
    std::error_code ignored;
    if (std::string name = inside(fs::canonical(file.parent_path(), ignored) / file.filename()); images_.contains(name))
      return name;
    if (by_target_.empty()) {
      for (const std::string& name : images_) by_target_[fs::canonical(paths_.image_folder / name, ignored)] = name;
    }
    const auto found = by_target_.find(fs::canonical(file, ignored));
    return found == by_target_.end() ? "" : found->second;
  }

  void search(const Column& column, const std::vector<std::string>& cells, NamedColumn& named) {
    const ImageFinder::Rule rule = roots_[1].rule_for(column, table_.lines());
    RowImages rows(table_, roots_[1], rule, {});
    for (const std::string& cell : cells) {
      const std::string name = inside(rows.file_of(cell, "", std::nullopt));
      if (!images_.contains(name)) continue;
      named.names[cell] = name;
      named.searched = name;
      ++named.found;
    }
  }

  const SampleTable& table_;
  const SheetPaths& paths_;
  const ImageNames& images_;
  std::array<ImageFinder, 3> roots_;
  std::map<fs::path, std::string> by_target_;
};

}  // namespace

std::map<std::string, std::string> find_image_names(SampleTable& table, Roles& roles, const SheetPaths& paths,
                                                    const ImageNames& images, bool may_search, Observer& observer) {
  NameFinder finder(table, paths, images, observer);
  NamedColumn best;
  if (roles.path) {
    best = finder.read(table.columns()[*roles.path], may_search);
  } else {
    // File names come before ids, and the first column before others that do as well.
    const auto holds_files = [&](std::size_t j) { return table.columns()[j].holds_file_names(); };
    const bool has_files = std::ranges::any_of(roles.open, holds_files);
    for (const std::size_t j : roles.open) {
      if (has_files && !holds_files(j)) continue;
      NamedColumn named = finder.read(table.columns()[j], may_search);
      const bool is_fallback = !roles.path && (has_files || table.columns()[j].cells.empty());
      if (named.found <= best.found && !is_fallback) continue;
      best = std::move(named);
      roles.path = j;
    }
    if (!roles.path) {
      throw Error("no column names pictures of the folder; the columns are " + table.column_names(),
                  "name that column with `path_column`");
    }
    roles.take(*roles.path);
  }
  // Without a header, the first row stands in its place, and names an image too.
  if (table.has_header() && !table.is_recognised()) {
    Column whole = table.columns()[*roles.path];
    whole.values.push_back(whole.name);
    if (NamedColumn named = finder.read(whole, may_search); named.found > best.found) {
      best = std::move(named);
      table.take_header_as_row();
    }
  }
  if (!best.searched.empty())
    observer.note(printable(table.path()) + ": pictures were found by name, as in " + printable(best.searched));
  return std::move(best.names);
}

}  // namespace svmtool
