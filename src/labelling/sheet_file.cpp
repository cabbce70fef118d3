#include "labelling/sheet_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/account.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/roles.hpp"
#include "io/csv.hpp"
#include "io/json_table.hpp"
#include "io/line_reader.hpp"
#include "io/workbook.hpp"
#include "labelling/sheet_names.hpp"
#include "platform/encoding.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

bool is_blank(const std::string& path, const ReadOptions& options) {
  std::error_code ignored;
  if (fs::status(path, ignored).type() == fs::file_type::not_found) return true;
  const InputFile file(path);
  if (is_workbook(file)) return false;
  LineReader lines({file, options.encoding});
  for (std::string line; lines.next(line);) {
    if (line.find_first_not_of(",;\t ") != std::string::npos) return false;
  }
  return true;
}

void warn_of_unused_labels(const std::string& sheet, const std::vector<std::string>& conflicting, std::size_t guesses,
                           Observer& observer) {
  if (!conflicting.empty()) {
    observer.warning({fmt::format("{} gives more than one label to {}, and the last counts: {}", sheet,
                                  count_of(conflicting.size(), "picture"), list_some(conflicting))});
  }
  if (guesses > 0) {
    observer.warning(
        {fmt::format("{} has {} whose {} is {}, not used; change that to {} where you have checked one", sheet,
                     count_of(guesses, "label"), kSourceColumn, in_quotes(kByModel), in_quotes(kByPerson))});
  }
}

}  // namespace

const std::string& label_in(const LabelsByName& labels, const std::string& name) {
  static const std::string none;
  const auto found = labels.find(name);
  return found == labels.end() ? none : found->second;
}

SheetPaths::SheetPaths(const LabellingOptions& options)
    : sheet_folder(fs::weakly_canonical(fs::absolute(options.sheet_path()).parent_path())),
      image_folder(fs::weakly_canonical(fs::absolute(options.folder))),
      relative_folder_(image_folder.lexically_relative(sheet_folder)) {}

SheetFile::SheetFile(const LabellingOptions& options, const ImageNames& images, bool may_search, Observer& observer)
    : path_(options.sheet_path()), paths_(options) {
  if (is_blank(path_, options.loading)) {
    if (extension_of(path_) == ".tsv") separator_ = "\t";
    return;
  }
  const InputFile file(path_);
  if (!is_workbook(file) && is_json_table({file, options.loading.encoding}))
    throw Error("labels cannot be kept in JSON", "save it as CSV, and give that");
  SampleTable table(options.sheet_path(), options.loading);
  table.survey_all();
  Roles roles = named_roles(table, options.loading, observer);
  const auto names = find_image_names(table, roles, paths_, images, may_search, observer);
  path_column_ = roles.path.value();
  read_heading(table);

  std::erase_if(roles.open, [&](std::size_t j) { return suggests_remarks(table.columns()[j].name); });
  if (roles.labels.empty() && roles.open.empty()) {
    label_column_ = header_.size();
    header_.emplace_back("label");
  } else {
    find_labels(table, roles, /*is_sheet=*/true, TargetKind::Class);
    if (roles.labels.size() > 1) throw Error("the labels are in several columns", "put them in one, named label");
    label_column_ = roles.labels.front();
    const std::string said = printable(table.path()) + ": labels from " + names_of(table, roles.labels).front();
    if (lower_case(header_[label_column_]) != "label" && table.has_header()) {
      const bool is_plain = suggests_labels(header_[label_column_]) || !options.loading.label_column.empty();
      is_plain ? observer.note(said) : observer.warning({said + ", where new ones go too"});
    }
  }
  for (const std::size_t j : roles.open) {
    const Column& column = table.columns()[j];
    if (column.name == kSourceColumn && std::ranges::count(column.values, kByModel) > 0) source_column_ = j;
  }
  read_rows(table, names, images, observer);
  if (!table.has_header()) {
    header_[path_column_] = "path";
    header_[label_column_] = "label";
  }

  // We write UTF-8. A spreadsheet that wrote another encoding, or a byte order mark, needs that mark to read UTF-8.
  const bool is_marked = !marked_encoding(file.read_up_to(0, 4)).empty() || !options.loading.encoding.empty();
  if (is_marked || !table.sheet_name().empty()) title_.insert(0, "\xEF\xBB\xBF");
  if (!table.sheet_name().empty()) return;
  LineReader lines({file, options.loading.encoding});
  const std::size_t header_line = table.rows().line();
  std::vector<std::string> titles(header_line);
  for (std::string& line : titles) lines.next(line);
  if (lines.ending() == "\r\n") line_end_ = "\r\n";
  titles.pop_back();
  for (const std::string& line : titles) title_ += line + line_end_;
}

void SheetFile::read_heading(const SampleTable& table) {
  const TableReader reader = table.rows();
  if (reader.separator() == ';' || reader.separator() == '\t') separator_ = reader.separator();
  header_.clear();
  for (const std::string& name : reader.header()) header_.push_back(csv_cell(undo_csv_guards(name)));
}

void SheetFile::read_rows(const SampleTable& table, const std::map<std::string, std::string>& names,
                          const ImageNames& images, Observer& observer) {
  std::set<std::string> conflicting;
  std::size_t guesses = 0;
  TableReader reader = table.rows();
  for (std::vector<TableCell> cells; reader.next(cells);) {
    const auto text = [&](std::size_t j) {
      return j < cells.size() && cells[j].has_value() ? undo_csv_guards(cells[j].text) : "";
    };
    Row& row = rows_.emplace_back(Row{{}, label_in(names, cells[path_column_].text)});
    row.cells.resize(header_.size());
    for (std::size_t j = 0; j < cells.size(); ++j)
      row.cells[j] = cells[j].has_value() ? csv_cell(text(j)) : cells[j].text;
    const bool is_there = images.contains(row.name);
    if (is_there && !fs::path(text(path_column_)).is_absolute())
      row.cells[path_column_] = csv_cell(paths_.path_of(row.name));

    const std::string label = text(label_column_);
    const bool is_guess = source_column_ && text(*source_column_) == kByModel;
    guesses += is_guess ? 1 : 0;
    if (label.empty() || suggests_no_label(label) || is_guess) continue;
    row.label = label;
    if (!is_there) row.place = fmt::format("{} in line {}", in_quotes(text(path_column_)), reader.line());
    if (row.name.empty()) {
      if (version_of(paths_.sheet_folder / text(path_column_)).empty()) row.stray = paths_.name_of(text(path_column_));
      continue;
    }
    const std::string earlier = std::exchange(labels_[row.name], label);
    if (!earlier.empty() && earlier != label) conflicting.insert(row.name);
  }
  std::vector<Sample> labelled;
  for (const auto& entry : labels_) labelled.push_back({.target = entry.second});
  Account(observer).tell({&table.path(), 1}, labelled, "label", !labelled.empty());
  warn_of_unused_labels(printable(table.path()), {conflicting.begin(), conflicting.end()}, guesses, observer);
}

LabelsByName SheetFile::stray_labels() const {
  LabelsByName labels;
  for (const Row& row : rows_) {
    if (!row.stray.empty()) labels[row.stray] = row.label;
  }
  return labels;
}

void SheetFile::follow(const Moves& moves) {
  labels_.clear();
  for (Row& row : rows_) {
    if (const auto move = moves.find(row.name.empty() ? row.stray : row.name); move != moves.end()) {
      row.name = move->second;
      row.stray.clear();
      row.place = in_quotes(paths_.path_of(row.name));
      row.cells[path_column_] = csv_cell(paths_.path_of(row.name));
    }
    if (!row.name.empty() && !row.label.empty()) labels_[row.name] = row.label;
  }
}

void SheetFile::warn_of_absent(const ImageNames& images, Observer& observer) const {
  std::vector<std::string> absent;
  for (const Row& row : rows_) {
    if (!row.label.empty() && !images.contains(row.name)) absent.push_back(row.place);
  }
  if (absent.empty()) return;
  observer.warning({fmt::format("{} has {} for pictures that are not in the folder, kept but not used: {}",
                                printable(path_), count_of(absent.size(), "label"), list_some(absent))});
}

void SheetFile::relabel(Row& row, const std::string& label) const {
  row.cells[label_column_] = csv_cell(label);
  if (source_column_) row.cells[*source_column_] = label.empty() ? "" : kByPerson;
}

std::string SheetFile::text_with(const LabelsByName& labels) const {
  std::string text = title_ + join(header_, separator_) + line_end_;
  ImageNames written;
  for (Row row : rows_) {
    const std::string& label = label_in(labels, row.name);
    if (label != label_in(labels_, row.name)) {
      relabel(row, label);
      const std::size_t filled = row.cells.size() - std::ranges::count(row.cells, "");
      if (filled == 1) continue;  // Nothing is left but the path.
    }
    written.insert(row.name);
    text += join(row.cells, separator_) + line_end_;
  }
  for (const auto& [name, label] : labels) {
    if (written.contains(name)) continue;
    Row row{std::vector<std::string>(header_.size())};
    row.cells[path_column_] = csv_cell(paths_.path_of(name));
    relabel(row, label);
    text += join(row.cells, separator_) + line_end_;
  }
  return text;
}

}  // namespace svmtool
