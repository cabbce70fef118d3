#include "io/json_table.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n\xEF\xBB\xBF";  // White space, and the bytes of a byte-order mark.
constexpr const char* kJsonRows =
    "a sheet has an object for each picture, on lines of their own or in one list; COCO and other shapes go with "
    "`masks`";

/// Cuts the text into its outermost objects, so that only one is in memory at a time.
class JsonObjects {
 public:
  explicit JsonObjects(const TextFile& file) : lines_(file) {}

  /// Moves to the next object. False at the end of the file.
  bool find() {
    for (char c = 0; take(c);) {
      if (c == '{') return true;
      if (c == (is_list_open_ ? ']' : '[')) {
        is_list_open_ = !is_list_open_;
        has_list = true;
      } else if (c != ',' && kJsonSpace.find(c) == std::string_view::npos) {
        throw Error(fmt::format("line {}: a row of JSON must be an object", line), kJsonRows);
      }
    }
    if (is_list_open_) throw Error("the JSON is cut off: its list is never closed");
    return false;
  }

  /// The text of the object that `find` has found. Python's NaN, which is no JSON, is replaced by null.
  std::string read() {
    const std::size_t first_line = line;
    std::string text = "{";
    bool in_string = false;
    bool is_escaped = false;
    for (int depth = 1; depth > 0;) {
      char c = 0;
      if (!take(c)) throw Error(fmt::format("line {}: the JSON object is never closed", first_line));
      text += c;
      if (c == '"' && !is_escaped) in_string = !in_string;
      is_escaped = in_string && c == '\\' && !is_escaped;
      if (!in_string && (c == '{' || c == '[')) ++depth;
      if (!in_string && (c == '}' || c == ']')) --depth;
      if (!in_string && c == 'N' && text.ends_with("NaN")) text.replace(text.size() - 3, 3, "null");
      if (depth > kMaxHeaderNesting || text.size() > kMaxLineBytes) {
        throw Error(fmt::format("line {}: a row of JSON is beyond the limit of {} MiB, nested {} deep", first_line,
                                kMaxLineBytes / kMebibyte, kMaxHeaderNesting),
                    kJsonRows);
      }
    }
    return text;
  }

  /// The next character that is no space; zero at the end of the file.
  char next_character() {
    for (char c = 0; take(c);) {
      if (kJsonSpace.find(c) == std::string_view::npos) return c;
    }
    return 0;
  }

  std::size_t line = 1;
  bool has_list = false;

 private:
  bool take(char& c) {
    if (piece_.empty()) piece_ = lines_.next_piece();
    if (piece_.empty()) return false;
    c = piece_.front();
    piece_.remove_prefix(1);
    line += c == '\n' ? 1 : 0;
    return true;
  }

  LineReader lines_;
  std::string_view piece_;
  bool is_list_open_ = false;
};

/// A value of a row, or an item of one of its lists, which is then spelt as JSON.
struct JsonField {
  std::string column;
  TableCell cell;
  bool is_list = false;
};

/// Flattens one object into its fields, as the parser calls it.
class JsonFlattener : public nlohmann::json::json_sax_t {
 public:
  explicit JsonFlattener(const FeatureBudget& memory) : memory_(memory) {}

  bool null() override { return add({TableCell::Missing}); }
  bool boolean(bool value) override { return add({TableCell::Text, value ? "true" : "false"}); }
  bool number_integer(number_integer_t value) override { return add({TableCell::Number, std::to_string(value)}); }
  bool number_unsigned(number_unsigned_t value) override { return add({TableCell::Number, std::to_string(value)}); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add({TableCell::Number, text}); }
  bool string(string_t& text) override { return add(text_cell(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override {
    objects_.push_back({column_, fields.size()});
    return true;
  }

  bool key(string_t& name) override {
    constexpr std::size_t kLongestName = 1000;
    Open& object = objects_.back();
    ++object.keys;
    column_ = objects_.size() == 1 ? name : object.column + '.' + name;
    if (column_.size() > kLongestName) fault = fmt::format("a key is longer than the limit of {} bytes", kLongestName);
    return fault.empty();
  }

  /// An inner object that holds just one list, as {"choices": ["a", "b"]} does, stands for that list.
  bool end_object() override {
    const Open& object = objects_.back();
    for (JsonField& field : std::span(fields).subspan(object.first_field)) {
      if (objects_.size() > 1 && object.keys == 1 && object.has_list && field.column == column_)
        field.column = object.column;
    }
    column_ = object.column;
    objects_.pop_back();
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    objects_.back().has_list = true;
    lists_.push_back(fields.size());
    return true;
  }

  bool end_array() override {
    if (fields.size() == lists_.back()) add({});
    lists_.pop_back();
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const bool is_encoding = std::string_view(error.what()).find("UTF-8") != std::string_view::npos;
    fault = is_encoding ? "the text is not UTF-8: name its `encoding`" : "the object is not valid JSON";
    return false;
  }

  std::vector<JsonField> fields;
  std::string fault;

 private:
  struct Open {
    std::string column;
    std::size_t first_field = 0;
    std::size_t keys = 0;
    bool has_list = false;
  };

  bool add(TableCell cell) {
    if (!lists_.empty() && cell.type != TableCell::Number && !cell.is_gap())
      cell.text = nlohmann::json(cell.text).dump();
    bytes_ += 2 * sizeof(JsonField) + column_.size() + cell.text.size();
    require_memory("reading a row of JSON", memory_.held + bytes_, memory_.bytes, 8 * bytes_);
    fields.push_back({column_, std::move(cell), !lists_.empty()});
    return true;
  }

  const FeatureBudget& memory_;
  std::size_t bytes_ = 0;
  std::string column_;
  std::vector<Open> objects_;
  std::vector<std::size_t> lists_;  ///< How many fields there were when each open list began.
};

using JsonColumns = std::unordered_map<std::string, std::size_t>;

void add_json_row(std::span<const JsonField> fields, JsonColumns& columns, CellGrid& grid) {
  const std::size_t row = grid.lines.size() - 1;
  std::map<std::size_t, std::string> lists;
  for (const JsonField& field : fields) {
    const auto [column, is_new] = columns.emplace(field.column, columns.size());
    if (is_new) grid.put(0, column->second, {TableCell::Text, field.column});
    if (!field.is_list) {
      grid.put(row, column->second, field.cell);
      continue;
    }
    std::string& items = lists[column->second];
    if (!field.cell.text.empty()) items += (items.empty() ? "" : ", ") + field.cell.text;
  }
  for (const auto& [column, items] : lists) grid.put(row, column, {TableCell::Text, '[' + items + ']'});
}

}  // namespace

bool is_json_table(const TextFile& file) {
  JsonObjects text(file);
  char first = text.next_character();
  if (first == '[') first = text.next_character();
  return first == '{' && text.next_character() == '"';
}

CellGrid read_json_table(const TextFile& file, const FeatureBudget& memory) {
  CellGrid grid(memory);
  grid.lines = {1};
  JsonColumns columns;
  JsonObjects objects(file);
  while (objects.find()) {
    grid.lines.push_back(objects.line);
    JsonFlattener row(memory);
    if (!nlohmann::json::sax_parse(objects.read(), &row))
      throw Error(fmt::format("line {}: {}", grid.lines.back(), row.fault));
    add_json_row(row.fields, columns, grid);
  }
  const bool is_lone_object = grid.lines.size() == 2 && !objects.has_list && extension_of(file.file.path()) == ".json";
  if (is_lone_object || columns.empty()) throw Error("the JSON holds no list of rows", kJsonRows);
  return grid;
}

}  // namespace svmtool
