#include "watch/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/hash.hpp"
#include "image/format.hpp"
#include "io/csv.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

std::string first_csv_cell(const std::string& line) {
  if (!line.starts_with('"')) return line.substr(0, line.find(','));
  std::string cell;
  for (std::size_t i = 1; i < line.size() && (line[i] != '"' || line[++i] == '"'); ++i) cell += line[i];
  return cell;
}

/// Each part of `line` that may be its path. In a table the path follows two spaces, but may contain spaces too.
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

std::string Journal::real_name(const std::filesystem::path& path) {
  const auto [folder, is_new] = real_folders_.try_emplace(path.parent_path());
  std::error_code ignored;
  if (is_new) folder->second = std::filesystem::weakly_canonical("." / folder->first, ignored);
  return folder->second / path.filename();
}

std::set<std::string> Journal::paths_with_rows(const std::string& rows, std::span<const std::string> paths) {
  std::ifstream lines(rows);
  if (!lines) throw Error("cannot read the earlier answers: " + system_reason());
  std::map<std::string, const std::string*> spellings;
  for (const std::string& path : paths) {
    for (const std::string& spelling : {path, as_utf8(path), printable(path)})
      spellings.emplace(real_name(spelling), &path);
  }
  std::set<std::string> answered;
  const auto take = [&](const std::string& row) {
    for (const std::string& path : possible_paths(row)) {
      if (!has_image_extension(path)) continue;
      if (const auto known = spellings.find(real_name(path)); known != spellings.end()) answered.insert(*known->second);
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

std::string Journal::line_for(const std::string& path, const AnsweredFile& file) {
  return fmt::format("{} {} {}\n", hash_bytes(real_name(path)), file.content, file.version);
}

std::map<std::string, AnsweredFile> Journal::resume(const std::string& rows, std::span<const std::string> paths) {
  std::error_code gone;
  const std::filesystem::path real = std::filesystem::canonical(rows, gone);
  const std::string hidden = gone ? "" : real.parent_path() / ('.' + real.filename().string() + ".svmtool-watch");
  std::map<std::uint64_t, AnsweredFile> by_hash;
  std::ifstream earlier(hidden);
  std::uint64_t hash = 0;
  for (AnsweredFile file; earlier >> hash >> file.content >> file.version;) by_hash[hash] = file;

  std::map<std::string, AnsweredFile> answered;
  std::string lines;
  for (const std::string& path : paths_with_rows(rows, paths)) {
    const auto [entry, is_unknown] = by_hash.try_emplace(hash_bytes(real_name(path)), AnsweredFile{version_of(path)});
    if (is_unknown && changed_at(path) > changed_at(rows)) continue;
    answered[path] = entry->second;
    lines += line_for(path, entry->second);
  }
  if (gone) return answered;
  try {
    write_file(hidden, lines);
    file_.open(hidden, std::ios::app);
  } catch (const Error&) {
    return answered;  // After the next restart, the times of the files will have to tell.
  }
  return answered;
}

}  // namespace svmtool
