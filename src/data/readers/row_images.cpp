#include "data/readers/row_images.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <vector>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

std::string folder_in(const std::string& path) { return path.substr(0, path.find_last_of("/\\") + 1); }

std::optional<Part> part_of_folder(std::string folder) {
  std::ranges::replace(folder, '\\', '/');
  return innermost_part(folder);
}

}  // namespace

std::optional<Part> RowImages::part_of_file(const std::string& file) const {
  return file.starts_with(finder_.root()) ? part_of_folder(folder_in(file.substr(finder_.root().size())))
                                          : std::nullopt;
}

std::string RowImages::file_of(const std::string& cell, const std::string& label, std::optional<Part> part) {
  if (trim(cell).empty()) throw Error("the cell is empty", "fill it in, or remove the row");
  std::vector<std::string> files =
      rule_.dropped ? finder_.find(cell, rule_, table_.lines()) : std::vector<std::string>();
  if (files.empty()) return finder_.as_written(cell, table_.lines());

  const auto is_elsewhere = [&](const std::string& file) { return !part || part_of_file(file) != part; };
  if (!std::ranges::all_of(files, is_elsewhere)) std::erase_if(files, is_elsewhere);
  const auto is_first = [&](const std::string& file) { return have_same_bytes(file, files[0]); };
  if (!std::ranges::all_of(std::span(files).subspan(1), is_first)) {
    const auto is_in_class = [&](const fs::path& file) { return file.parent_path().filename() == label; };
    throw Error(fmt::format("{} matches {}: {}", in_quotes(cell), count_of(files.size(), "picture"), list_some(files)),
                "put more of the path into the sheet, or " +
                    (std::ranges::any_of(files, is_in_class)
                         ? "give the folder of classes in its place"
                         : "name the right folder, as in `images` " + in_quotes(folder_in(files.back()))));
  }
  require_consistent(cell, files[0], part);
  return files[0];
}

void RowImages::require_consistent(const std::string& cell, const std::string& file, std::optional<Part> part) {
  const std::string& earlier = cells_.emplace(file, cell).first->second;
  if (earlier != cell) {
    throw Error(fmt::format("{} and {} both match {}", in_quotes(earlier), in_quotes(cell), printable(file)),
                "name a folder that has all the pictures with `images`");
  }
  if (is_root_given_) return;
  // Test rows are often set aside from the training folder, but training rows never come from the test folder.
  const std::optional<PartName> of_sheet = part_named(fs::path(table_.path()).stem().string());
  if (!part && of_sheet) part = of_sheet->part;
  const std::optional<Part> spelt = part_of_folder(folder_in(cell));
  const std::optional<Part> found = part_of_file(file);
  const bool is_other_part = spelt ? found && found != spelt : part == Part::Train && found == Part::Test;
  if (is_other_part || folders_.emplace(folder_in(file), folder_in(cell)).first->second != folder_in(cell)) {
    throw Error(fmt::format("{} matches only {}, which seems to be another picture of that name", in_quotes(cell),
                            printable(file)),
                "name the pictures' folder with `images`, even if it is that one");
  }
}

}  // namespace svmtool
