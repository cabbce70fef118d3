#include "watch/earlier_rows.hpp"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

#include "image/format.hpp"
#include "io/csv.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

std::string first_csv_cell(const std::string& line) {
  if (!line.starts_with('"')) return line.substr(0, line.find(','));
  std::string cell;
  for (std::size_t i = 1; i < line.size() && (line[i] != '"' || line[++i] == '"'); ++i) cell += line[i];
  return cell;
}

/// Each part of `line` that may be its path. In a table, that follows two spaces, and may itself hold any number.
std::vector<std::string> possible_paths(const std::string& line) {
  if (const auto object = nlohmann::json::parse(line, nullptr, false); object.is_object())
    return object.contains("path") && object["path"].is_string() ? std::vector<std::string>{object["path"]}
                                                                 : std::vector<std::string>();
  std::vector paths{undo_csv_guards(first_csv_cell(line))};
  for (std::size_t start = 2; start < line.size(); ++start) {
    if (line[start] == ' ' || line.compare(start - 2, 2, "  ") != 0) continue;
    for (std::size_t end = start + 1; end <= line.size(); ++end) {
      const std::string_view next = std::string_view(line).substr(end, 2);
      if (!next.empty() && next != "  " && next != ": ") continue;
      if (has_image_extension(std::string_view(line).substr(start, end - start)))
        paths.push_back(line.substr(start, end - start));
    }
  }
  return paths;
}

}  // namespace

std::string RealNames::operator()(const std::filesystem::path& path) {
  const auto [folder, is_new] = folders_.try_emplace(path.parent_path());
  std::error_code ignored;
  if (is_new) folder->second = std::filesystem::weakly_canonical("." / folder->first, ignored);
  return folder->second / path.filename();
}

std::set<std::string> paths_with_rows(const std::string& file, std::span<const std::string> paths) {
  std::ifstream lines(file);
  if (!lines) throw Error("cannot read the earlier answers: " + system_reason());
  RealNames whole;
  std::map<std::string, const std::string*> spellings;
  for (const std::string& path : paths) {
    for (const std::string& spelling : {path, as_utf8(path), printable(path)})
      spellings.emplace(whole(spelling), &path);
  }
  std::set<std::string> answered;
  const auto take = [&](const std::string& row) {
    for (const std::string& path : possible_paths(row)) {
      if (!has_image_extension(path)) continue;
      if (const auto known = spellings.find(whole(path)); known != spellings.end()) answered.insert(*known->second);
    }
  };
  std::string open_row;  // In CSV, a quoted name may hold line ends. The row may also just have been cut off.
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    if (line.ends_with('\r')) line.pop_back();
    take(line);
    if (!open_row.empty()) take(open_row += '\n' + line);
    if (line.starts_with('"')) open_row = line;
    if (std::ranges::count(open_row, '"') % 2 == 0 || open_row.size() > PATH_MAX) open_row.clear();
  }
  return answered;
}

}  // namespace svmtool
