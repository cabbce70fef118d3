#include "data/regions/class_names.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <filesystem>
#include <optional>

#include "base/tokens.hpp"
#include "io/csv.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

std::string names_path(const std::string& folder) { return std::filesystem::path(folder) / "classes.csv"; }

/// Nothing if the file lacks one of the two columns, or has more than `most_columns`.
std::optional<ClassNames> parse_class_names(const std::string& path, const std::string& encoding,
                                            std::size_t most_columns = SIZE_MAX) {
  std::error_code error;
  if (std::filesystem::file_size(path, error) == 0 || error) return ClassNames();
  return naming_file(path, [&]() -> std::optional<ClassNames> {
    const InputFile file(path);
    CsvReader csv({file, encoding}, [](std::string_view cell) {
      return lower_case(cell) == "value" ? HeaderSign::Key : HeaderSign::None;
    });
    const std::vector<std::string>& header = csv.header();
    const auto column = [&](const char* name) -> std::size_t {
      return std::ranges::find_if(header, [&](const std::string& cell) { return lower_case(cell) == name; }) -
             header.begin();
    };
    const std::size_t values = column("value");
    const std::size_t words = column("name");
    if (std::max(values, words) == header.size() || header.size() > most_columns) return std::nullopt;
    ClassNames names;
    for (std::vector<std::string> cells; csv.next(cells);) {
      const double value = parse_number(cells[values]).value_or(-1);
      if (!(value >= 0 && value <= UINT16_MAX) || value != std::floor(value))
        throw Error(in_quotes(cells[values]) + " is no value of a mask", "give whole numbers from 0 to 65535");
      if (cells[words].empty()) throw Error(fmt::format("the value {} has no name", value));
      if (!names.emplace(static_cast<int>(value), undo_csv_guards(cells[words])).second)
        throw Error(fmt::format("the value {} is named twice", value));
    }
    return names;
  });
}

}  // namespace

std::uint16_t value_named(const std::string& name) {
  std::uint16_t value = 0;
  std::from_chars(name.data(), name.data() + name.size(), value);
  return std::to_string(value) == name ? value : 0;
}

ClassNames read_class_names(const std::string& folder, const std::string& encoding) {
  return parse_class_names(names_path(folder), encoding).value_or(ClassNames());
}

void write_class_names(const std::string& folder, const ClassNames& names, const std::string& encoding) {
  const std::string path = names_path(folder);
  if (!parse_class_names(path, encoding, 2))
    throw Error(fmt::format("will not replace {}: its columns are not value and name", printable(path)),
                "move it away");
  std::string text = "value,name\n";
  for (const auto& [value, name] : names) text += fmt::format("{},{}\n", value, csv_cell(name));
  write_file(path, text);
}

}  // namespace svmtool
