#include "io/cell.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/tokens.hpp"

namespace svmtool {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";

bool has_only_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDecimalDigits) == std::string_view::npos;
}

/// Spreadsheets translate their errors, such as #DIV/0!, #NAME? and #WERT!, but keep the form. LibreOffice has Err:502.
bool is_formula_error(std::string_view text) {
  if (text.starts_with("Err:")) return text.size() == 7 && has_only_digits(text.substr(4));
  return text.size() > 3 && text.starts_with('#') && (text.ends_with('!') || text.ends_with('?')) &&
         std::ranges::none_of(text, [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); });
}

/// Whether `mark` divides a whole number into thousands. Indian usage has pairs of digits before the last three.
bool groups_thousands(std::string_view whole, char mark) {
  if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
  std::size_t end = whole.find(mark);
  if (end > 3 || !has_only_digits(whole.substr(0, end)) || whole.starts_with('0')) return false;
  while (end != std::string_view::npos) {
    whole.remove_prefix(end + 1);
    end = whole.find(mark);
    const std::string_view group = whole.substr(0, end);
    if (!has_only_digits(group) || (group.size() != 3 && (end != 2 || mark != ','))) return false;
  }
  return true;
}

/// `text` with a hyphen for its minus sign, and a space for each apostrophe or typographer's space.
std::string with_ascii_signs(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 6> kSigns{
      {{"\u2212", '-'}, {"\u00A0", ' '}, {"\u202F", ' '}, {"\u2009", ' '}, {"\u2019", ' '}, {"'", ' '}}};
  std::string plain;
  while (!text.empty()) {
    const auto* sign = std::ranges::find_if(kSigns, [&](const auto& entry) { return text.starts_with(entry.first); });
    plain += sign == kSigns.end() ? text.front() : sign->second;
    text.remove_prefix(sign == kSigns.end() ? 1 : sign->first.size());
  }
  return plain;
}

/// Takes a string in either kind of quotes off the start of `text`.
std::optional<std::string> take_quoted(std::string_view& text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return std::nullopt;
  std::string item;
  std::size_t end = 1;
  for (; end < text.size() && text[end] != text[0]; ++end) {
    if (text[end] == '\\' && end + 1 < text.size()) ++end;
    item += text[end];
  }
  if (end == text.size()) return std::nullopt;
  if (item.size() + 1 < end) {  // It has escapes, which may be JSON's \u00e9.
    const auto parsed = nlohmann::json::parse(text.substr(0, end + 1), nullptr, /*allow_exceptions=*/false);
    if (parsed.is_string()) item = parsed.get<std::string>();
  }
  text = trim(text.substr(end + 1));
  return item;
}

/// Splits the text between the brackets of a list into its items.
std::optional<std::vector<std::string>> items_in(std::string_view text, bool allows_bare_words) {
  std::vector<std::string> items;
  const bool has_commas = text.find(',') != std::string_view::npos;
  const bool are_spaced_numbers = !has_commas && text.find_first_not_of("0123456789.- ") == std::string_view::npos;
  for (text = trim(text); !text.empty(); text = trim(text.substr(text.starts_with(',') ? 1 : 0))) {
    constexpr std::string_view kNumpyString = "np.str_(";
    const bool is_wrapped = text.starts_with(kNumpyString);
    if (is_wrapped) text.remove_prefix(kNumpyString.size());
    if (std::optional<std::string> item = take_quoted(text)) {
      if (is_wrapped && text.starts_with(')')) text = trim(text.substr(1));
      items.push_back(std::move(*item));
      continue;
    }
    const std::string_view word = text.substr(0, text.find(are_spaced_numbers ? ' ' : ','));
    const bool is_allowed = allows_bare_words || has_commas || parse_number(word);
    if (!is_allowed || word.find_first_of("[]{}\"") != std::string_view::npos || word.starts_with('\''))
      return std::nullopt;
    items.emplace_back(trim(word));
    text.remove_prefix(word.size());
  }
  std::erase(items, "");
  return items;
}

}  // namespace

TableCell::Type type_of_text(std::string_view text, bool is_quoted) {
  if (trim(text).empty()) return TableCell::Blank;
  if (is_quoted) return TableCell::Quoted;
  return means_missing(text) ? TableCell::Missing : TableCell::Text;
}

TableCell text_cell(std::string_view text) { return {type_of_text(trim(text)), std::string(trim(text))}; }

bool means_missing(std::string_view text) {
  constexpr std::array<std::string_view, 14> kWords{"NA",  "N/A",  "n/a", "<NA>", "NaN",  "nan",  "NULL",
                                                    "\\N", "#N/A", "#NA", "#NV",  "#N/D", "#N/B", "#Н/Д"};
  if (text.empty() || (text[0] >= '+' && text[0] <= '9')) return false;  // Most cells of a large table are numbers.
  return std::ranges::count(kWords, text) > 0 || is_formula_error(text);
}

bool means_no_number(std::string_view text) {
  constexpr std::array<std::string_view, 14> kWords{"na",      "n/a", "n.a.", "nan", "-nan", "null", "none",
                                                    "missing", "-",   "--",   "–",   "—",    "?",    "."};
  return means_missing(text) || std::ranges::count(kWords, lower_case(text)) > 0;
}

std::optional<LocalisedNumber> parse_localised_number(std::string_view text) {
  if (const std::optional<double> value = parse_number(text)) {
    const bool has_point = text.find('.') != std::string_view::npos;
    return LocalisedNumber{*value, has_point ? '.' : '\0', 0, has_point && groups_thousands(text, '.')};
  }
  const std::string plain = with_ascii_signs(text);
  LocalisedNumber number;
  // The last mark is the decimal one, unless it comes twice.
  std::size_t last = plain.find_last_of(".,");
  if (last != std::string::npos && plain.find(plain[last]) != last) last = std::string::npos;
  std::string digits = plain.substr(0, last);
  if (const std::size_t first = digits.find_first_of("., "); first != std::string::npos) {
    number.thousands_mark = digits[first];
    if (!groups_thousands(digits, number.thousands_mark)) return std::nullopt;
    std::erase(digits, number.thousands_mark);
  }
  if (last != std::string::npos) {
    number.decimal_mark = plain[last];
    number.in_doubt = groups_thousands(plain, number.decimal_mark);
    digits += '.' + plain.substr(last + 1);
  }
  const std::optional<double> value = parse_number(digits);
  if (!value) return std::nullopt;
  number.value = *value;
  return number;
}

bool spells_quantity(std::string_view text) {
  constexpr std::size_t kLongestUnit = 5;
  for (const std::string_view sign : {"<", ">", "~", "$", "€", "£", "¥", "₹"}) {
    if (text.starts_with(sign)) text = trim(text.substr(sign.size()));
  }
  const std::size_t end = text.find_last_of(kDecimalDigits) + 1;
  return trim(text.substr(end)).size() <= kLongestUnit && parse_localised_number(text.substr(0, end));
}

bool same_value(std::string_view a, std::string_view b) {
  const std::optional<LocalisedNumber> x = parse_localised_number(a);
  const std::optional<LocalisedNumber> y = parse_localised_number(b);
  return a == b || (x && y && x->value == y->value);
}

std::optional<bool> truth_of(std::string_view text) {
  constexpr std::array<std::string_view, 7> kYes{"1", "true", "yes", "y", "x", "✓", "present"};
  constexpr std::array<std::string_view, 5> kNo{"0", "false", "no", "n", "absent"};
  const std::string word = lower_case(text);
  if (std::ranges::count(kYes, word) > 0) return true;
  if (std::ranges::count(kNo, word) > 0) return false;
  const std::optional<LocalisedNumber> number = parse_localised_number(word);
  return number && (number->value == 0 || number->value == 1) ? std::optional(number->value == 1) : std::nullopt;
}

std::optional<std::vector<std::string>> list_in(std::string_view text, bool is_expected) {
  text = trim(text);
  if (text == "set()" || text == "character(0)") return std::vector<std::string>();
  if (text.starts_with("c(")) text.remove_prefix(1);
  const std::size_t bracket = text.size() < 2 ? std::string_view::npos : std::string_view("[{(").find(text.front());
  if (bracket == std::string_view::npos || text.back() != "]})"[bracket]) return std::nullopt;
  const std::string_view inner = trim(text.substr(1, text.size() - 2));
  if (std::string_view value = inner; text.front() == '{' && take_quoted(value) && value.starts_with(':')) {
    value = trim(value.substr(1));
    return value.starts_with('[') ? list_in(value, is_expected) : std::nullopt;
  }
  // A remark may stand in parentheses too, so those make a list only with a tuple's quotes or commas.
  const bool is_remark = text.front() == '(' && !inner.empty() && inner.find_first_of(",'\"") == std::string_view::npos;
  return is_remark ? std::nullopt : items_in(inner, is_expected);
}

}  // namespace svmtool
