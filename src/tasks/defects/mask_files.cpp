#include "tasks/defects/mask_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/image_finder.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/readers.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// The folder `ground_truth` beside the `test` that holds `sample`, as MVTec AD is shipped; or nothing.
std::optional<std::string> shipped_masks(const Sample& sample) {
  std::error_code ignored;
  for (fs::path folder = fs::absolute(sample.path, ignored).lexically_normal(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (lower_case(folder.filename().string()) != "test") continue;
    const fs::path masks = folder.parent_path() / "ground_truth";
    if (fs::is_directory(masks, ignored)) return masks.string();
  }
  return std::nullopt;
}

/// "007_mask" for "007_mask_2" and "007_mask2", and "007" for "007_2".
std::string without_number(const std::string& name) {
  const std::size_t last = name.find_last_not_of("0123456789");
  if (last == std::string::npos || last + 1 == name.size() || name[last] == '/') return name;
  return name.substr(0, name[last] == '_' || name[last] == '-' ? last : last + 1);
}

/// The masks in a folder, under the names that their images may have. The first table is the surest.
using MaskNames = std::array<MaskFiles, 3>;

MaskNames list_masks(const std::string& folder, Observer& observer) {
  MaskNames names;
  auto& [worded, plain, numbered] = names;
  for (const Sample& mask : list_images(folder, observer).samples) {
    const fs::path below = fs::path(mask.path).lexically_relative(folder).replace_extension();
    std::string name = below.string();
    plain[name].insert(mask.path);
    const std::string bare = without_number(name);
    for (const std::string_view suffix : {"_mask", "-mask", "_gt", "_label"}) {
      if (!lower_case(bare).ends_with(suffix)) continue;
      name = bare.substr(0, bare.size() - suffix.size());
      worded[name].insert(mask.path);
    }
    // Several may be 007_1.png and 007_2.png, or lie in a folder 007.
    const std::string shorter = without_number(name);
    if (shorter != name && (name[shorter.size()] == '_' || name[shorter.size()] == '-'))
      numbered[shorter].insert(mask.path);
    if (below.has_parent_path()) numbered[below.parent_path().string()].insert(mask.path);
  }
  return names;
}

/// The masks whose name in one of `tables` is the longest end of the path of `image`.
std::set<std::string> masks_named_after(const std::string& image, std::span<const MaskFiles> tables) {
  std::error_code ignored;
  const std::string name = fs::absolute(image, ignored).lexically_normal().replace_extension().string();
  for (std::size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1)) {
    for (const MaskFiles& table : tables) {
      const auto found = table.find(name.substr(slash + 1));
      std::set<std::string> masks = found == table.end() ? std::set<std::string>() : found->second;
      std::erase_if(masks, [&](const std::string& mask) { return fs::equivalent(mask, image, ignored); });
      if (!masks.empty()) return masks;
    }
  }
  return {};
}

MaskFiles masks_in_folder(std::span<const Sample> images, const std::string& folder, Observer& observer) {
  const MaskNames names = list_masks(folder, observer);
  MaskFiles masks;
  std::map<std::string, std::string> owners;
  const auto give = [&](const Sample& image, const std::set<std::string>& files) {
    for (const std::string& file : files) {
      masks[image.name()].insert(file);
      const std::string& owner = owners.emplace(file, image.path).first->second;
      if (owner == image.path) continue;
      throw Error(
          fmt::format("the mask {} suits both {} and {}", printable(file), printable(owner), printable(image.path)),
          "put the masks of each class in a folder of its name");
    }
  };
  for (const Sample& image : images) give(image, masks_named_after(image.path, std::span(names).first(2)));
  // 007_1.png is a mask of 007 only if no image is called 007_1.
  const std::map<std::string, std::string> taken = owners;
  for (const Sample& image : images) {
    if (masks.contains(image.name())) continue;
    std::set<std::string> files = masks_named_after(image.path, std::span(names).last(1));
    std::erase_if(files, [&](const std::string& file) { return taken.contains(file); });
    give(image, files);
  }
  return masks;
}

/// A column of classes or of numbers may be called "label" or "has_mask" too.
bool holds_mask_files(const Column& column) {
  const auto is_file_name = [](const std::string& cell) {
    return cell.find('.') != std::string::npos && !parse_number(cell);
  };
  return std::ranges::any_of(words_of(column.name), is_mask_word) && !suggests_labels(column.name) &&
         column.mostly(is_file_name);
}

/// For each row of `table`, the one of `images` that it names, or nothing: by the column that names the most of them.
std::vector<std::string> images_of_rows(const SampleTable& table, std::span<const Sample> images, ImageFinder& finder) {
  std::set<std::string> known;
  for (const Sample& image : images) known.insert(image.path);
  std::vector<std::string> best;
  std::size_t most = 0;
  for (const Column& column : table.columns()) {
    if (holds_mask_files(column) || column.values.empty()) continue;
    const ImageFinder::Rule rule = finder.rule_for(column, table.lines());
    std::vector<std::string> rows(column.cells.size());
    std::set<std::string> named;
    for (std::size_t row = 0; row < rows.size() && rule.found > 0; ++row) {
      if (column.cells[row] == Column::kMissing) continue;
      std::vector<std::string> files = finder.find(column.values[column.cells[row]], rule, table.lines());
      std::erase_if(files, [&](const std::string& file) { return !known.contains(file); });
      if (files.size() == 1) named.insert(rows[row] = files[0]);
    }
    if (named.size() <= most) continue;
    most = named.size();
    best = std::move(rows);
  }
  return best;
}

/// A cell may list several files, with ; | or a comma between them, and in the brackets and quotes of a list.
std::vector<std::string> files_in_cell(const std::string& cell, const SampleTable& table, ImageFinder& finder,
                                       const ImageFinder::Rule& rule) {
  std::string list = cell;
  std::erase_if(list, [](char c) { return c == '[' || c == ']' || c == '"' || c == '\''; });
  const auto is_separator = [](char c) { return c == '|' || c == ','; };
  std::ranges::replace_if(list, is_separator, ';');
  std::error_code ignored;
  const bool is_one = fs::exists(finder.as_written(cell, table.lines()), ignored);
  const std::vector<std::string> names = is_one ? std::vector{cell} : split(list, ';');
  std::vector<std::string> files;
  for (const std::string& written : names) {
    const std::string name(trim(written));
    if (name.empty()) continue;
    std::vector<std::string> found = finder.find(name, rule, table.lines());
    if (found.size() != 1)
      found = finder.find(name, finder.rule_for({.name = "", .values = {name}}, table.lines()), table.lines());
    if (found.size() != 1) {
      throw Error(
          fmt::format("the mask {} is {}", in_quotes(name), found.empty() ? "not found" : "any of " + list_some(found)),
          "write its whole path, or name the masks' folder with `masks`");
    }
    files.push_back(found[0]);
  }
  return files;
}

/// Several columns, and several rows of one image, add up. The masks lie in `folder`, or else as the images do.
MaskFiles masks_in_sheet(std::span<const Sample> images, const std::string& sheet,
                         const std::optional<std::string>& folder, const ReadOptions& options, Observer& observer) {
  SampleTable table(sheet, options);
  table.survey_all();
  if (std::ranges::none_of(table.columns(), holds_mask_files)) return {};
  const fs::path root = options.images.empty() ? fs::path(sheet).parent_path() : fs::path(options.images);
  ImageFinder image_finder(root, observer);
  ImageFinder finder(folder ? fs::path(*folder) : root, observer);
  const std::vector<std::string> rows = images_of_rows(table, images, image_finder);
  MaskFiles masks;
  for (const Column& column : table.columns()) {
    if (!holds_mask_files(column)) continue;
    const ImageFinder::Rule rule = finder.rule_for(column, table.lines());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row].empty() || column.cells[row] == Column::kMissing) continue;
      for (const std::string& file : files_in_cell(column.values[column.cells[row]], table, finder, rule)) {
        if (file != rows[row]) masks[rows[row]].insert(file);
      }
    }
  }
  return masks;
}

}  // namespace

MaskFiles find_mask_files(std::span<const Sample> defects, const InspectionOptions& options, Observer& observer) {
  if (defects.empty()) return {};
  std::vector<Sample> whole(defects.begin(), defects.end());
  std::erase_if(whole, [](const Sample& sample) { return sample.region || sample.frame > 0; });
  std::error_code ignored;
  std::optional<std::string> folder = options.masks;
  std::string source = options.loading.labels_file;
  if (folder && !fs::is_directory(*folder, ignored)) {
    source = *folder;
    folder.reset();
    if (!fs::exists(source, ignored) || detect_form(source, options.loading) != Form::Table) {
      throw Error(printable(source) + ": not a folder",
                  "give `masks` the folder that holds the masks, or a sheet that names them");
    }
  }
  MaskFiles masks;
  if (!source.empty())
    masks = naming_file(source, [&] { return masks_in_sheet(whole, source, folder, options.loading, observer); });
  if (masks.empty() && !options.masks) folder = shipped_masks(defects.front());
  if (masks.empty() && folder) {
    source = *folder;
    masks = masks_in_folder(whole, source, observer);
  }
  if (masks.empty() && options.masks) {
    throw Error(printable(source) + " has no mask for any defect",
                "the mask of crack/007.jpg is crack/007_mask.png or crack/007.png, or what a column \"mask\" names");
  }
  std::vector<std::string> without;
  for (const Sample& sample : defects) {
    if (!masks.contains(sample.name())) without.push_back(sample.name());
  }
  if (!without.empty() && (folder || !masks.empty())) {
    observer.warning({fmt::format("{} has no mask for {}, which the pixel AUROC leaves out: {}", printable(source),
                                  count_of(without.size(), "defect"), list_some(without))});
  }
  return masks;
}

}  // namespace svmtool
