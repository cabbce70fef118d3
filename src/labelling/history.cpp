#include "labelling/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>
#include <vector>

#include "io/csv.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

std::optional<FileContent> parse_content(const std::string& text) {
  FileContent content;
  std::istringstream words(text);
  return words >> content.size >> content.hash >> content.version ? std::optional(content) : std::nullopt;
}

/// Among several files with the content of `name`, prefers one that has kept the file name, and then the folder.
std::string likeliest_new_name(const std::string& name, const std::vector<std::string>& candidates) {
  const std::filesystem::path old = name;
  return std::ranges::max(candidates, {}, [&](const std::filesystem::path& candidate) {
    return std::pair(candidate.filename() == old.filename(), candidate.parent_path() == old.parent_path());
  });
}

}  // namespace

// The file has the sheet's paths and not our names, because one sheet may serve several folders.
History History::read(const std::string& path, const SheetPaths& paths) {
  History history;
  try {
    const InputFile file(path);
    CsvReader csv({file, "UTF-8"},
                  [](std::string_view cell) { return cell == "fact" ? HeaderSign::Key : HeaderSign::None; });
    for (std::vector<std::string> cells; csv.header().size() == 3 && csv.next(cells);) {
      Entry& entry = history.entries_[paths.name_of(undo_csv_guards(cells[1]))];
      if (cells[0] == "label") entry.label = undo_csv_guards(cells[2]);
      if (cells[0] == "earlier") entry.earlier.insert(undo_csv_guards(cells[2]));
      if (cells[0] == "content") entry.content = parse_content(cells[2]);
    }
  } catch (const Error&) {
    return history;
  }
  return history;
}

std::string History::text(const SheetPaths& paths) const {
  std::string text;
  for (const auto& [name, entry] : entries_) {
    const std::string path = paths.path_of(name);
    const auto add = [&](const std::string& fact, const std::string& value) {
      text += csv_line(std::array{fact, path, value});
    };
    if (!entry.label.empty()) add("label", entry.label);
    for (const std::string& label : entry.earlier) add("earlier", label);
    if (const auto& own = entry.content) add("content", fmt::format("{} {} {}", own->size, own->hash, own->version));
  }
  return text.empty() ? text : "fact,path,value\n" + text;
}

/// The names that no longer hold the content that was remembered for them.
std::set<std::string> History::displaced(const LabelsByName& marked, ImageContents& contents) const {
  std::set<std::string> gone;
  std::set<std::string> changed;
  bool is_sheet_updated = false;
  for (const auto& [name, entry] : entries_) {
    // A sheet may serve other folders too, whose rows are not marked here.
    if (!entry.content || (!marked.contains(name) && (entry.label.empty() || name.starts_with("../")))) continue;
    const std::optional<FileContent> now = contents.of(name, entry.content);
    if (!now && !contents.exists(name)) gone.insert(name);
    if (!now || now->key() == entry.content->key()) continue;
    changed.insert(name);
    const std::string& label = label_in(marked, name);
    is_sheet_updated = is_sheet_updated || (!label.empty() && label != entry.label);
  }
  // If the sheet was updated along with the files, its labels fit the new contents already, and must not move again.
  if (!is_sheet_updated) gone.merge(changed);
  return gone;
}

Moves History::find_moves(const LabelsByName& marked, ImageContents& contents) const {
  const std::set<std::string> leaving = displaced(marked, contents);
  Moves moves;
  std::set<std::string> taken;
  // If two old names had the same content, the one that is still in the sheet chooses first.
  std::vector<std::string> order(leaving.begin(), leaving.end());
  std::stable_partition(order.begin(), order.end(), [&](const std::string& name) { return marked.contains(name); });
  for (const std::string& name : order) {
    std::vector<std::string> candidates = contents.holding(entries_.at(name).content.value());
    std::erase_if(candidates, [&](const std::string& candidate) {
      return taken.contains(candidate) || (!label_in(marked, candidate).empty() && !leaving.contains(candidate));
    });
    if (!candidates.empty()) taken.insert(moves[name] = likeliest_new_name(name, candidates));
  }
  for (const std::string& name : taken) {
    if (!leaving.contains(name) || moves.contains(name)) continue;
    std::string aside = name + ".gone";
    while (entries_.contains(aside) || marked.contains(aside) || contents.exists(aside)) aside += ".gone";
    moves[name] = aside;
  }
  return moves;
}

void History::follow(const Moves& moves) {
  // An older copy of the sheet would put these labels on the wrong images, so they are remembered as replaced.
  LabelsByName before;
  for (const auto& [from, to] : moves) {
    if (moves.contains(to)) before[to] = entries_.at(to).label;
  }
  rename_keys(entries_, moves);
  for (const auto& [name, label] : before) relabel(name, label, std::string(entries_.at(name).label));
}

void History::update(const LabelsByName& marked, ImageContents& contents) {
  // Other content under an old name is an edited image, but only a fresh listing rules out that it has moved.
  const bool accepts_edits = contents.take_fresh_listing();
  for (const auto& [name, label] : marked) {
    Entry& entry = entries_[name];
    if (!entry.is_lost_by(label)) entry.label = label;
    const std::optional<FileContent> now = contents.is_listed(name) ? contents.of(name, entry.content) : std::nullopt;
    if (now && (accepts_edits || !entry.content || entry.content->key() == now->key())) entry.content = now;
  }
  forget_superseded(marked, contents);
}

/// Forgets the content of unmarked images, and the old entry of an image whose path was corrected in the sheet.
void History::forget_superseded(const LabelsByName& marked, const ImageContents& contents) {
  std::set<std::pair<std::uint64_t, std::uint64_t>> labelled;
  for (auto& [name, entry] : entries_) {
    if (!marked.contains(name) && entry.label.empty() && contents.is_listed(name)) entry.content.reset();
    if (entry.content && !label_in(marked, name).empty()) labelled.insert(entry.content->key());
  }
  std::erase_if(entries_, [&](const auto& item) {
    const auto& [name, entry] = item;
    return entry.content && labelled.contains(entry.content->key()) && !marked.contains(name) && !contents.exists(name);
  });
}

void History::relabel(const std::string& name, const std::string& before, const std::string& after) {
  Entry& entry = entries_[name];
  if (!before.empty()) entry.earlier.insert(before);
  entry.label = after;
}

LabelsByName History::vanished(const LabelsByName& labels, const ImageNames& images) const {
  LabelsByName lost;
  for (const auto& [name, entry] : entries_) {
    if (images.contains(name) && entry.is_lost_by(label_in(labels, name))) lost[name] = entry.label;
  }
  return lost;
}

}  // namespace svmtool
