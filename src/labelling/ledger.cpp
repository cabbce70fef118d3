#include "labelling/ledger.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "base/hash.hpp"
#include "data/labels.hpp"
#include "io/csv.hpp"
#include "io/input_file.hpp"
#include "labelling/folder.hpp"
#include "svmtool/error.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

bool is_there(const std::string& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() != fs::file_type::not_found;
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

Verdicts verdicts_of(const Marks& marks, const Pool& pool, const std::unordered_map<std::string, std::size_t>& rows) {
  Verdicts verdicts{{}, std::vector<std::optional<ClassId>>(pool.size()), std::vector<bool>(pool.size(), true)};
  for (const auto& entry : rows) {
    if (entry.second < pool.size()) verdicts.passed[entry.second] = marks.skipped.contains(entry.first);
  }
  std::map<std::string, Indices> members;
  for (const auto& [name, label] : marks.labels) {
    const auto row = rows.find(name);
    if (row != rows.end() && row->second < pool.size()) members[label].push_back(row->second);
  }
  for (const auto& [label, own] : members) {
    for (const std::size_t row : own) verdicts.labels[row] = static_cast<ClassId>(verdicts.classes.size());
    verdicts.classes.push_back(label);
  }
  return verdicts;
}

Ledger::Ledger(const LabellingOptions& options, PictureNames pictures)
    : options_(options), pictures_(std::move(pictures)) {
  const fs::path sheet = options.sheet_path();
  notes_path_ = (sheet.parent_path() / ('.' + sheet.filename().string() + ".notes")).string();
}

void Ledger::set_pictures(PictureNames pictures) {
  pictures_ = std::move(pictures);
  stamp_.reset();
}

/// Of the content, since a file's time may be too coarse to show a change.
std::uint64_t Ledger::stamp() const {
  std::uint64_t hash = 0;
  for (const std::string& path : {options_.sheet_path(), notes_path_}) {
    if (!is_there(path)) continue;
    naming_file(path, [&] {
      const InputFile file(path);
      hash = hash_bytes(file.read_up_to(0, file.size()), hash);
    });
  }
  return hash;
}

void Ledger::read(Observer& observer) {
  const std::uint64_t before = stamp();
  // We write whole paths. Once we have, a search could only give a removed picture's label to its namesake.
  const bool has_notes = is_there(notes_path_);
  Marks marks;
  if (has_notes) naming_file(notes_path_, [&] { read_notes(notes_path_, marks); });
  sheet_ = naming_file(options_.sheet_path(), [&] {
    SheetFile sheet(options_, pictures_, /*may_search=*/!has_notes, observer);
    marks.labels = sheet.labels();
    complete_classes(marks);
    return sheet;
  });
  const auto is_lost = [&](const auto& entry) {
    const std::string& now = label_in(marks.labels, entry.first);
    return now != entry.second && (now.empty() || replaced_.contains({entry.first, now}));
  };
  for (const auto& entry : marks_.labels) {
    if (pictures_.contains(entry.first) && is_lost(entry)) vanished.insert(entry);
  }
  std::erase_if(vanished, std::not_fn(is_lost));
  marks_ = std::move(marks);
  stamp_ = before;
}

bool Ledger::refresh(Observer& observer) {
  if (stamp_ == stamp()) return false;
  read(observer);
  return true;
}

void Ledger::change(const std::function<void(Marks&)>& edit, Observer& observer) {
  // The sheet itself is replaced, so its folder is what can be locked. Where that fails, no other process is kept out.
  const FileDescriptor folder(::open(SheetPaths(options_).sheet_folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  static_cast<void>(::flock(folder.get(), LOCK_EX));
  refresh(observer);
  Marks marks = marks_;
  edit(marks);
  complete_classes(marks);

  // The notes go first. If the sheet then fails, they are put back, which takes no more room than they had.
  const std::string notes = notes_text(marks);
  const std::string old_notes = is_there(notes_path_) ? std::string(FileBytes(notes_path_).view()) : "";
  const std::string sheet = sheet_.value().text_with(marks.labels);
  if (notes != old_notes) write_file(notes_path_, notes);
  try {
    if (marks.labels != marks_.labels || old_notes.empty()) write_file(options_.sheet_path(), sheet);
  } catch (const Error&) {
    if (old_notes.empty()) ::unlink(notes_path_.c_str());
    if (!old_notes.empty() && notes != old_notes) write_file(notes_path_, old_notes);
    throw;
  }
  static_cast<void>(::fsync(folder.get()));  // Until then, a power cut could bring the older files back.
  for (const auto& [name, label] : marks_.labels) {
    if (label_in(marks.labels, name) == label) continue;
    replaced_.emplace(name, label);
    vanished.erase(name);
  }
  marks_ = std::move(marks);
  stamp_.reset();
}

}  // namespace svmtool
