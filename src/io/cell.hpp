#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What a cell of a table holds. Missing values, numbers, lists and ticks are parsed here, for every file format.
namespace svmtool {

struct TableCell {
  enum Type : char {
    Blank,
    Missing,  ///< Nobody knows the value: a word such as NA, a spreadsheet's error, or JSON's null, which has no text.
    Text,     ///< Text, which may still spell a number or a list.
    Quoted,   ///< Text that CSV has in quotes, where even NA is a name.
    Number,   ///< The file stores it as a number, so its point is a decimal point.
  };

  Type type = Blank;
  std::string text{};

  [[nodiscard]] bool has_value() const { return type != Blank && type != Missing; }
  /// Whether nothing is written in the cell, not even NA.
  [[nodiscard]] bool is_gap() const { return type == Blank || text.empty(); }
};

TableCell::Type type_of_text(std::string_view text, bool is_quoted = false);

/// The cell for a text of a workbook or of JSON. Spaces around it do not show, and do not count.
TableCell text_cell(std::string_view text);

/// Whether `text` is what R, pandas, spreadsheets or databases write for a missing value.
bool means_missing(std::string_view text);

/// Like `means_missing`, for a cell that should hold a number. There a dash or "none" also means a missing value.
bool means_no_number(std::string_view text);

/// A number as people write it, such as "1,077.70", "2.611,05" or "2 611,05".
struct LocalisedNumber {
  double value = 0;
  char decimal_mark = 0;    ///< A point or a comma, if it has one.
  char thousands_mark = 0;  ///< A point, a comma or a space, if it has one.
  bool in_doubt = false;    ///< Its one mark is read as a decimal mark, but could group thousands, as in "1,234".
};

std::optional<LocalisedNumber> parse_localised_number(std::string_view text);

/// Whether `text` is a number, perhaps with a unit or a currency, as "31.2 kg" and "$12" are.
bool spells_quantity(std::string_view text);

/// Whether two cells are the same text or the same number, as "-1" and "-1.0" are.
bool same_value(std::string_view a, std::string_view b);

/// True or false for a cell that says yes or no, as people, spreadsheets and pandas write them.
std::optional<bool> truth_of(std::string_view text);

/// The items of a list as JSON, Python, NumPy, R or SQL print it: ["a", "b"], ('a',), [1 2], c("a") or {a,b}. An object
/// with one such list, as {"choices": ["a"]}, stands for the list. "[a]" is a name, unless a list `is_expected`.
std::optional<std::vector<std::string>> list_in(std::string_view text, bool is_expected = false);

}  // namespace svmtool
