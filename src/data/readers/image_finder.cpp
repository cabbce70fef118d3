#include "data/readers/image_finder.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <system_error>

#include "base/hash.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/readers/masks.hpp"
#include "data/readers/walk.hpp"
#include "data/spellings.hpp"
#include "image/format.hpp"
#include "io/csv.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFolders = 64;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) && !fs::is_directory(path, ignored);
}

std::string with_slashes(std::string cell) {
  if (cell.starts_with('\'') && !undo_csv_guards(cell).starts_with(cell.substr(0, 2))) cell.erase(0, 1);
  std::ranges::replace(cell, '\\', '/');
  return cell;
}

/// Windows ignores letter case, and a spreadsheet turns the id 007 into 7, or pandas into 7.0.
std::string loose_name(std::string_view name) {
  if (name.ends_with(".0") && parse_number(name)) name.remove_suffix(2);
  if (!name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos)
    name.remove_prefix(std::min(name.find_first_not_of('0'), name.size() - 1));
  return normalised_name(name, Spelling::Folded);
}

std::string without_url_escapes(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    unsigned byte = 0;
    const bool escaped =
        text.size() >= 3 && text[0] == '%' && std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr == &text[2] + 1;
    plain += escaped ? static_cast<char>(byte) : text[0];
    text.remove_prefix(escaped ? 3 : 1);
  }
  return plain;
}

/// A labelling tool that stores uploads may put eight hexadecimal digits and a dash before each name.
std::string_view without_upload_prefix(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == 8 && name[8] == '-' ? name.substr(9) : name;
}

/// The folders and the name in a path or an address. "?d=photos/a.jpg" in an address gives "photos" and "a.jpg".
std::vector<std::string> steps_of(std::string path) {
  if (const std::size_t query = path.find('?'); query != std::string::npos) {
    const std::size_t value = path.find('=', query);
    const bool is_file_first = has_image_extension(path.substr(0, query)) || value == std::string::npos;
    path = is_file_first ? path.substr(0, query) : path.substr(0, query) + '/' + path.substr(value + 1);
  }
  std::vector<std::string> steps = split(trim(path), '/');
  std::erase_if(steps, [](const std::string& step) { return step.empty() || step == "."; });
  return steps;
}

std::uint64_t key_of(std::span<const std::string> folders, std::string_view name) {
  return hash_bytes(normalised_name(join(folders, "/"), Spelling::Folded) + '/' + loose_name(name));
}

}  // namespace

/// A table from Windows has backslashes, and one that is not UTF-8 may hold the very bytes of a name; but a file named
/// exactly as written comes first.
std::string ImageFinder::as_written(const std::string& cell, const LineReader& lines) const {
  const std::string forward = with_slashes(cell);
  std::vector<std::string> spellings{undo_csv_guards(cell)};
  if (forward != spellings[0]) spellings.push_back(forward);
  const std::optional<std::string> saved = lines.as_saved(forward);
  if (saved && saved->find('\0') == std::string::npos) spellings.push_back(*saved);
  if (trim(forward) != forward) spellings.emplace_back(trim(forward));
  for (const Spelling form : {Spelling::Composed, Spelling::Decomposed}) {
    if (std::string other = normalised_name(forward, form); other != forward) spellings.push_back(std::move(other));
  }
  for (const std::string& spelling : spellings) {
    if (spellings.size() == 1 || is_file(root_ / spelling)) return (root_ / spelling).string();
  }
  return (root_ / forward).string();
}

void ImageFinder::index_images() {
  if (std::exchange(is_indexed_, true)) return;
  images_ = walk(root_.string(), Recognition::ByName, observer_).images;
  take_masks(root_.string(), images_);
  // A cell may well start with the name of the root itself.
  const std::string own_name = own_name_of(root_);
  for (std::uint32_t i = 0; i < images_.size(); ++i) {
    std::vector<std::string> folders = split(own_name + '/' + images_[i], '/');
    const std::string name = folders.back();
    folders.pop_back();
    for (std::size_t kept = 0; kept <= folders.size(); ++kept) {
      index_.emplace_back(key_of(std::span(folders).last(kept), name), i);
      index_.emplace_back(key_of(std::span(folders).last(kept), name.substr(0, name.rfind('.'))), i);
    }
  }
  std::ranges::sort(index_);
}

std::span<const ImageFinder::Entry> ImageFinder::look_up(const std::string& cell, std::size_t dropped) const {
  for (const std::string& path : {with_slashes(cell), without_url_escapes(with_slashes(cell))}) {
    const std::vector<std::string> steps = steps_of(path);
    if (steps.empty()) break;
    const auto folders = std::span(steps).first(steps.size() - 1).subspan(std::min(dropped, steps.size() - 1));
    for (const std::string_view name : {std::string_view(steps.back()), without_upload_prefix(steps.back())}) {
      const std::uint64_t key = key_of(folders, name);
      const auto first = std::ranges::lower_bound(index_, key, {}, &Entry::first);
      const auto last = std::ranges::upper_bound(index_, key, {}, &Entry::first);
      if (first != last) return {first, last};
    }
  }
  return {};
}

ImageFinder::Rule ImageFinder::rule_for(const Column& column, const LineReader& lines) {
  const auto count = [&](const auto& test) {
    throw_if_cancelled(observer_);
    return static_cast<std::size_t>(std::ranges::count_if(column.values, test));
  };
  const auto is_there = [&](const std::string& cell) { return is_file(as_written(cell, lines)); };
  const Rule written{count(is_there)};
  const bool is_mostly_there = 2 * written.found >= column.values.size();
  if (written.found == column.values.size() || (is_mostly_there && !column.lacks_folders())) return written;

  index_images();
  // If the files that exist have namesakes, such as thumbnails, a search would put those in place of missing ones.
  const auto has_namesake = [&](const std::string& cell) { return look_up(cell, 0).size() > 1 && is_there(cell); };
  if (is_mostly_there && count(has_namesake) > 0) return written;
  std::size_t deepest = 0;
  for (const std::string& cell : column.values)
    deepest = std::max<std::size_t>(deepest, std::ranges::count(without_url_escapes(with_slashes(cell)), '/'));
  for (std::size_t dropped = 0; dropped <= std::min(deepest, kMaxFolders) && !index_.empty(); ++dropped) {
    const auto is_found = [&](const std::string& cell) { return !look_up(cell, dropped).empty(); };
    if (count(is_found) == 0) continue;
    const std::size_t found = count([&](const std::string& cell) { return is_found(cell) || is_there(cell); });
    return found > written.found ? Rule{found, dropped} : written;
  }
  return written;
}

std::vector<std::string> ImageFinder::find(const std::string& cell, const Rule& rule, const LineReader& lines) const {
  const std::string written = as_written(cell, lines);
  if (is_file(written)) return {written};
  if (!rule.dropped) return {};
  std::vector<std::string> files;
  for (const Entry& entry : look_up(cell, *rule.dropped)) files.push_back((root_ / images_[entry.second]).string());
  const fs::path name = fs::path(with_slashes(cell)).filename();
  const auto is_loose = [&](const fs::path& file) { return file.filename() != name && file.stem() != name; };
  if (!std::ranges::all_of(files, is_loose)) std::erase_if(files, is_loose);
  return files;
}

}  // namespace svmtool
