#include "labelling/ledger.hpp"

#include <fmt/format.h>

#include <array>
#include <deque>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "base/hash.hpp"
#include "io/csv.hpp"
#include "io/output_file.hpp"
#include "labelling/folder.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

bool is_there(const std::string& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() != fs::file_type::not_found;
}

std::string text_if_there(const std::string& path) {
  return is_there(path) ? naming_file(path, [&] { return std::string(FileBytes(path).view()); }) : "";
}

std::string hidden_beside(const fs::path& sheet, const std::string& ending) {
  return sheet.parent_path() / ('.' + sheet.filename().string() + ending);
}

/// Every image that has a mark, with its label, or with none if it was only skipped.
LabelsByName marked_labels(const Marks& marks, const SheetFile& sheet) {
  LabelsByName marked = sheet.stray_labels();
  marked.insert(marks.labels.begin(), marks.labels.end());
  for (const auto& entry : marks.skipped) marked.emplace(entry.first, "");
  return marked;
}

std::string notes_text(const Marks& marks) {
  std::string text = "note,name,value\n";
  const auto add = [&](const std::string& note, const std::string& name, const std::string& value) {
    text += csv_line(std::array{note, name, value});
  };
  for (const std::string& name : marks.classes) add("class", name, "");
  for (const auto& [name, value] : marks.skipped) add("skipped", name, value);
  for (const auto& [name, value] : marks.confirmed) add("confirmed", name, value);
  return text;
}

void read_notes(const std::string& path, Marks& marks) {
  const InputFile file(path);
  CsvReader csv({file, "UTF-8"},
                [](std::string_view cell) { return cell == "note" ? HeaderSign::Key : HeaderSign::None; });
  for (std::vector<std::string> cells; csv.header().size() == 3 && csv.next(cells);) {
    const std::string name = undo_csv_guards(cells[1]);
    if (cells[0] == "class") marks.classes.push_back(name);
    if (cells[0] == "skipped") marks.skipped[name] = cells[2];
    if (cells[0] == "confirmed") marks.confirmed[name] = undo_csv_guards(cells[2]);
  }
}

/// Lists every class that has a label, once.
void complete_classes(Marks& marks) {
  std::set<std::string> listed{""};
  std::erase_if(marks.classes, [&](const std::string& name) { return !listed.insert(name).second; });
  for (const auto& entry : marks.labels) {
    if (listed.insert(entry.second).second) marks.classes.push_back(entry.second);
  }
  if (marks.classes.size() > kMaxLabelledClasses) {
    throw Error(fmt::format("there are more than the limit of {} classes", kMaxLabelledClasses),
                "labels must name categories, not measurements or single pictures");
  }
}

}  // namespace

Annotations annotations_of(const Marks& marks, const Pool& pool,
                           const std::unordered_map<std::string, std::size_t>& rows) {
  Annotations annotations{{}, std::vector<std::optional<ClassId>>(pool.size()), std::vector<bool>(pool.size(), true)};
  for (const auto& entry : rows) {
    if (entry.second < pool.size()) annotations.excluded[entry.second] = marks.skipped.contains(entry.first);
  }
  std::map<std::string, Indices> members;
  for (const auto& [name, label] : marks.labels) {
    const auto row = rows.find(name);
    if (row != rows.end() && row->second < pool.size()) members[label].push_back(row->second);
  }
  for (const auto& [label, own] : members) {
    for (const std::size_t row : own) annotations.labels[row] = static_cast<ClassId>(annotations.classes.size());
    annotations.classes.push_back(label);
  }
  return annotations;
}

Ledger::Ledger(const LabellingOptions& options, ImageNames images)
    : options_(options),
      notes_path_(hidden_beside(options.sheet_path(), ".notes")),
      history_path_(hidden_beside(options.sheet_path(), ".history")),
      images_(std::move(images)),
      contents_(options.folder, images_) {}

void Ledger::set_images(ImageNames images) {
  images_ = std::move(images);
  contents_.listed_anew();
  read_hash_.reset();
}

/// Hashes the files' bytes, since a file's time may be too coarse to show a change.
std::uint64_t Ledger::hash_of_files() const {
  std::uint64_t hash = 0;
  for (const std::string& path : {options_.sheet_path(), notes_path_, history_path_})
    hash = hash_bytes(text_if_there(path), hash);
  return hash;
}

void Ledger::read(Observer& observer) {
  const std::uint64_t before = hash_of_files();
  // A sheet with notes was written by us, with whole paths. A search by name could then only give a removed image's
  // label to its namesake.
  const bool has_notes = is_there(notes_path_);
  Marks marks;
  if (has_notes) naming_file(notes_path_, [&] { read_notes(notes_path_, marks); });
  SheetFile sheet = naming_file(options_.sheet_path(),
                                [&] { return SheetFile(options_, images_, /*may_search=*/!has_notes, observer); });
  marks.labels = sheet.labels();
  naming_file(options_.sheet_path(), [&] { complete_classes(marks); });

  // Moves that could not be written are found again, so they must start from the history that is on disk.
  const std::string stored = text_if_there(history_path_);
  const bool is_outdated = stored != stored_history_ || has_unwritten_moves_;
  History history = is_outdated ? History::read(history_path_, SheetPaths(options_)) : history_;
  const Moves moves = history.find_moves(marked_labels(marks, sheet), contents_);
  history.follow(moves);
  sheet.follow(moves);
  marks.labels = sheet.labels();
  rename_keys(marks.skipped, moves);
  rename_keys(marks.confirmed, moves);
  history.update(marked_labels(marks, sheet), contents_);
  marks.vanished = history.vanished(marks.labels, images_);
  sheet.warn_of_absent(images_, observer);

  sheet_ = std::move(sheet);
  marks_ = std::move(marks);
  history_ = std::move(history);
  stored_history_ = stored;
  has_unwritten_moves_ = !moves.empty();
  read_hash_ = before;
}

/// The files change together, so a failure leaves all as they were.
void Ledger::write(const Marks& marks, const History& history, bool marks_too, const FileLock& lock) {
  std::deque<OutputFile> opened;
  std::vector<AtomicFile*> files;
  const auto add = [&](const std::string& path, const std::string& text) {
    files.push_back(&opened.emplace_back(path));
    files.back()->write(text);
  };
  if (marks_too) {
    const std::string notes = notes_text(marks);
    const std::string old_notes = text_if_there(notes_path_);
    if (notes != old_notes) add(notes_path_, notes);
    if (marks.labels != marks_.labels || old_notes.empty() || has_unwritten_moves_)
      add(options_.sheet_path(), sheet_.value().text_with(marks.labels));
  }
  const std::string text = history.text(SheetPaths(options_));
  if (text != stored_history_) add(history_path_, text);
  if (files.empty()) return;
  OutputFile::commit_together(files, &lock);
  stored_history_ = text;
  has_unwritten_moves_ = false;
}

bool Ledger::refresh(Observer& observer) {
  if (read_hash_ == hash_of_files()) return false;
  const FileLock lock(containing_folder(options_.sheet_path()));
  read(observer);
  try {
    write(marks_, history_, /*marks_too=*/has_unwritten_moves_, lock);
  } catch (const Error& error) {
    observer.warning({error.what()});  // The labels can still be shown, and the next change tries again.
  }
  return true;
}

void Ledger::change(const std::function<void(Marks&)>& edit, Observer& observer) {
  const FileLock lock(containing_folder(options_.sheet_path()));
  if (read_hash_ != hash_of_files()) read(observer);
  Marks marks = marks_;
  edit(marks);
  complete_classes(marks);

  History history = history_;
  for (const auto& [name, label] : marks_.labels) {
    if (label_in(marks.labels, name) != label) history.relabel(name, label, label_in(marks.labels, name));
  }
  for (const auto& entry : marks_.vanished) {
    if (!marks.vanished.contains(entry.first)) history.relabel(entry.first, "", label_in(marks.labels, entry.first));
  }
  history.update(marked_labels(marks, sheet_.value()), contents_);
  marks.vanished = history.vanished(marks.labels, images_);
  write(marks, history, /*marks_too=*/true, lock);
  marks_ = std::move(marks);
  history_ = std::move(history);
  read_hash_.reset();
}

}  // namespace svmtool
