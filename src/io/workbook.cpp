#include "io/workbook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "base/memory.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "io/workbook_values.hpp"
#include "io/zipped_xml.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

using pugi::xml_node;

constexpr const char* kExcelIndex = "xl/workbook.xml";
constexpr const char* kOpenDocumentContent = "content.xml";

bool is_named(xml_node node, std::string_view name) { return node.name() == name; }

/// What an error, or a formula without a saved result, stands for.
TableCell failed_cell() { return {TableCell::Missing, "#N/A"}; }

/// Is given the sheets of a workbook in turn, and keeps the one that is to be read.
class SheetChoice {
 public:
  SheetChoice(const std::string& wanted, FeatureBudget memory) : wanted_(wanted), memory_(std::move(memory)) {}

  /// Ends the previous sheet, and says whether this one must be read. `held` is the memory that the caller holds.
  bool start(const std::string& name, bool is_hidden, std::size_t held = 0) {
    end_sheet();
    names_.push_back(in_quotes(name));
    if (wanted_.empty() ? is_hidden : name != wanted_) return false;
    FeatureBudget left = memory_;
    left.held += held + best_.bytes();
    open_.emplace(left).name = name;
    return true;
  }

  void put(std::size_t row, std::size_t column, const TableCell& cell, std::size_t height = 1, std::size_t width = 1) {
    constexpr std::size_t kRows = 1'048'576;
    constexpr std::size_t kColumns = 16'384;
    if (!open_ || cell.type == TableCell::Blank) return;
    if (row >= kRows || height > kRows - row || column >= kColumns || width > kColumns - column)
      throw Error(fmt::format("a cell is beyond the limit of {} rows and {} columns", kRows, kColumns));
    open_->put(row, column, cell, height, width);
  }

  [[nodiscard]] TableCell at(std::size_t row, std::size_t column) const {
    return open_ ? open_->at(row, column) : TableCell();
  }

  /// Notes that the open sheet has a formula whose saved result cannot be trusted.
  void mark_stale() { stale_.insert(names_.back()); }

  CellGrid chosen() {
    end_sheet();
    if (candidates_.size() > 1)
      throw Error("the workbook has tables in the sheets " + list_some(candidates_), "choose one with `worksheet`");
    if (candidates_.empty()) {
      throw Error(wanted_.empty() ? "the workbook holds no table"
                                  : "the workbook has no table in a sheet named " + in_quotes(wanted_),
                  "its sheets are " + list_some(names_));
    }
    if (stale_.contains(candidates_[0])) {
      throw Error(
          fmt::format("the workbook asks to be recalculated, so the formulas in the sheet {} have no results yet",
                      candidates_[0]),
          "open it in a spreadsheet, recalculate it and save it; or write values in the place of the formulas");
    }
    return std::move(best_);
  }

 private:
  /// Ranks a sheet as a table. A single column may be notes or a list of paths, so it counts only if no sheet has more.
  static int table_rank(const CellGrid& grid) { return grid.rows() < 2 ? 0 : grid.columns() < 2 ? 1 : 2; }

  void end_sheet() {
    std::optional<CellGrid> grid = std::exchange(open_, std::nullopt);
    if (!grid || table_rank(*grid) < std::max(1, table_rank(best_))) return;
    if (table_rank(*grid) > table_rank(best_)) candidates_.clear();
    if (candidates_.empty()) best_ = std::move(*grid);
    candidates_.push_back(names_.back());
  }

  const std::string& wanted_;
  FeatureBudget memory_;
  std::optional<CellGrid> open_;
  CellGrid best_;
  std::vector<std::string> names_;
  std::vector<std::string> candidates_;
  std::set<std::string> stale_;
};

/// All the text below `node`, without phonetic guides and comments.
std::string text_below(xml_node node) {
  const bool is_content =
      !is_named(node, "si") && !is_named(node, "is") && !is_named(node, "r") && !is_named(node, "table-cell");
  std::string text;
  for (const xml_node child : node.children()) {
    const std::string_view name = child.name();
    if (name.empty() && is_content) text += child.value();
    if (name == "s") text += std::string(std::min(child.attribute("c").as_uint(1), 100U), ' ');
    if (name == "tab") text += '\t';
    if (name == "line-break" || (name == "p" && !text.empty())) text += '\n';
    if (name == "t") text += without_excel_escapes(text_below(child));
    if (name == "r" || name == "p" || name == "span" || name == "a") text += text_below(child);
  }
  return text;
}

/// "B7" is row 6 and column 1.
std::pair<std::size_t, std::size_t> excel_place(std::string_view reference) {
  std::size_t column = 0;
  for (; !reference.empty() && reference[0] >= 'A' && reference[0] <= 'Z'; reference.remove_prefix(1))
    column = 26 * column + (reference[0] - 'A' + 1);
  std::size_t row = 0;
  std::from_chars(reference.data(), reference.data() + reference.size(), row);
  return {row - 1, column - 1};
}

class ExcelReader {
 public:
  ExcelReader(ZippedXml& archive, const FeatureBudget& memory, SheetChoice& choice)
      : archive_(archive), memory_(memory), choice_(choice) {}

  void read() {
    std::map<std::string, std::string> entries;  // Keyed by a link's id, and by the last word of its type.
    archive_.for_each("xl/_rels/workbook.xml.rels", {"Relationship"}, [&](xml_node link) {
      const std::string target = link.attribute("Target").value();
      const std::string entry = target.starts_with('/') ? target.substr(1) : "xl/" + target;
      entries[link.attribute("Id").value()] = entry;
      entries['/' + split(link.attribute("Type").value(), '/').back()] = entry;
      hold(2 * target.size() + 256);
    });
    if (entries.contains("/sharedStrings")) read_strings(entries["/sharedStrings"]);
    if (entries.contains("/styles") && archive_.has(entries["/styles"])) read_styles(entries["/styles"]);

    pugi::xml_document index;
    archive_.for_each(kExcelIndex, {"sheets", "workbookPr", "calcPr"}, [&](xml_node part) {
      if (is_named(part, "sheets")) index.reset();
      if (is_named(part, "sheets")) index.append_copy(part);
      counts_from_1904_ = part.attribute("date1904").as_bool(counts_from_1904_);
      asks_for_calculation_ = part.attribute("fullCalcOnLoad").as_bool(asks_for_calculation_);
    });
    for (const xml_node sheet : index.first_child().children("sheet")) {
      const bool is_hidden = sheet.attribute("state").as_string("visible") != std::string_view("visible");
      if (choice_.start(without_excel_escapes(sheet.attribute("name").value()), is_hidden, held_))
        read_sheet(entries[sheet.attribute("id").value()]);
    }
  }

 private:
  void hold(std::size_t bytes) {
    held_ += bytes;
    require_memory("reading the workbook", memory_.held + held_, memory_.bytes, 8 * held_);
  }

  void read_strings(const std::string& entry) {
    archive_.for_each(entry, {"si"}, [&](xml_node item) {
      const std::string text = text_below(item);
      hold(2 * (text.size() + sizeof(std::size_t)));
      string_ends_.push_back((strings_ += text).size());
    });
  }

  /// Only a cell's number format tells a date from a number.
  void read_styles(const std::string& entry) {
    std::map<unsigned, NumberStyle> custom;
    archive_.for_each(entry, {"numFmts", "cellXfs"}, [&](xml_node list) {
      for (const xml_node format : list.children("numFmt"))
        custom[format.attribute("numFmtId").as_uint()] = style_of_format(format.attribute("formatCode").value());
      for (const xml_node style : list.children("xf")) {
        const unsigned id = style.attribute("numFmtId").as_uint();
        styles_.push_back(custom.contains(id) ? custom[id] : style_of_format(id));
      }
    });
  }

  void read_sheet(const std::string& entry) {
    std::size_t row = 0;
    archive_.for_each(entry, {"row", "mergeCell"}, [&](xml_node part) {
      if (is_named(part, "mergeCell")) {  // A cell that is merged downwards speaks for all its rows.
        const std::vector<std::string> corners = split(part.attribute("ref").value(), ':');
        const auto [top, left] = excel_place(corners.front());
        return choice_.put(top, left, choice_.at(top, left), excel_place(corners.back()).first - top + 1);
      }
      row = part.attribute("r").as_ullong(row + 1);
      std::size_t column = 0;
      for (const xml_node cell : part.children("c")) {
        if (const pugi::xml_attribute place = cell.attribute("r")) column = excel_place(place.value()).second;
        // Libraries ask for recalculation in every workbook that they write, and save 0 or nothing for a formula.
        if (asks_for_calculation_ && cell.child("f")) choice_.mark_stale();
        choice_.put(row - 1, column++, cell_of(cell));
      }
    });
  }

  [[nodiscard]] TableCell cell_of(xml_node cell) const {
    const std::string_view type = cell.attribute("t").value();
    const pugi::xml_text value = cell.child("v").text();
    if (type == "inlineStr" && cell.child("is")) return text_cell(text_below(cell.child("is")));
    if (type == "str" && cell.child("v")) return text_cell(without_excel_escapes(value.get()));
    if (type == "e" || (value.empty() && cell.child("f"))) return failed_cell();
    if (value.empty()) return {};
    if (type == "b") return text_cell(value.as_bool() ? "TRUE" : "FALSE");
    if (type == "d") return iso_date_cell(value.get());
    if (type == "s") {
      const std::size_t i = value.as_ullong();
      if (i >= string_ends_.size() - 1) throw Error("the workbook is damaged: a cell's text is missing");
      return text_cell(std::string_view(strings_).substr(string_ends_[i], string_ends_[i + 1] - string_ends_[i]));
    }
    const std::size_t style = cell.attribute("s").as_uint();
    return serial_date_cell(value.get(), style < styles_.size() ? styles_[style] : NumberStyle::Plain,
                            counts_from_1904_);
  }

  ZippedXml& archive_;
  const FeatureBudget& memory_;
  SheetChoice& choice_;
  std::string strings_;  ///< The shared strings, end to end.
  std::vector<std::size_t> string_ends_{0};
  std::vector<NumberStyle> styles_;
  std::size_t held_ = 0;
  bool counts_from_1904_ = false;
  bool asks_for_calculation_ = false;
};

TableCell open_document_cell(xml_node cell) {
  const auto is_error = [](pugi::xml_attribute fact) {
    return fact.name() == std::string_view("value-type") && fact.value() == std::string_view("error");
  };
  if (std::any_of(cell.attributes_begin(), cell.attributes_end(), is_error)) return failed_cell();
  if (const pugi::xml_attribute truth = cell.attribute("boolean-value"))
    return text_cell(truth.as_bool() ? "TRUE" : "FALSE");
  for (const char* name : {"date-value", "time-value"}) {
    if (const pugi::xml_attribute date = cell.attribute(name)) return iso_date_cell(date.value());
  }
  if (cell.attribute("value") && cell.attribute("value-type").value() != std::string_view("string"))
    return number_cell(cell.attribute("value").value());
  if (cell.child("p")) return text_cell(text_below(cell));
  if (const pugi::xml_attribute text = cell.attribute("string-value")) return text_cell(text.value());
  return cell.attribute("formula") ? failed_cell() : TableCell();
}

/// Returns how many rows `line` stands for.
std::size_t put_open_document_row(xml_node line, std::size_t row, SheetChoice& choice) {
  const std::size_t repeats = line.attribute("number-rows-repeated").as_uint(1);
  std::size_t column = 0;
  for (const xml_node cell : line.children()) {
    if (cell.type() != pugi::node_element) continue;
    const std::size_t width = cell.attribute("number-columns-repeated").as_uint(1);
    const std::size_t height = std::max<std::size_t>(repeats, cell.attribute("number-rows-spanned").as_uint(1));
    if (is_named(cell, "table-cell")) choice.put(row, column, open_document_cell(cell), height, width);
    column += width;
  }
  return repeats;
}

/// All sheets are in one file. Drawings and links to other files may hold tables too, which are passed over.
void read_open_document(ZippedXml& archive, SheetChoice& choice) {
  std::set<std::string> hiding_styles;
  std::size_t row = 0;
  const auto take = [&](xml_node part) {
    if (is_named(part, "style") && !part.child("table-properties").attribute("display").as_bool(true))
      hiding_styles.insert(part.attribute("name").value());
    if (is_named(part, "table-row")) row += put_open_document_row(part, row, choice);
    if (!is_named(part, "table")) return;
    choice.start(part.attribute("name").value(), hiding_styles.contains(part.attribute("style-name").value()));
    row = 0;
  };
  archive.for_each(kOpenDocumentContent, {"table-row", "style", "shapes", "dde-link"}, take, "table");
}

}  // namespace

bool is_workbook(const InputFile& file) {
  if (file.read_up_to(0, 4) != "PK\x03\x04") return false;
  const ZippedXml archive(file, {});
  return archive.has(kExcelIndex) || archive.has(kOpenDocumentContent);
}

CellGrid read_worksheet(const InputFile& file, const std::string& name, const FeatureBudget& memory) {
  ZippedXml archive(file, memory);
  SheetChoice choice(name, memory);
  if (archive.has(kExcelIndex)) {
    ExcelReader(archive, memory, choice).read();
  } else {
    read_open_document(archive, choice);
  }
  return choice.chosen();
}

}  // namespace svmtool
