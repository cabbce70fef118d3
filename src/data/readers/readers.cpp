#include "data/readers/readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/limits.hpp"
#include "data/groups.hpp"
#include "data/regions/regions.hpp"
#include "data/targets.hpp"
#include "image/format.hpp"
#include "io/container.hpp"
#include "io/json_table.hpp"
#include "io/npy.hpp"
#include "io/workbook.hpp"
#include "platform/files.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

void refuse_archives(const InputFile& file) {
  using namespace std::string_view_literals;
  const std::string head = file.read_up_to(0, 262);
  if (head.starts_with("\xD0\xCF\x11\xE0"))
    throw Error("a workbook in Excel's old format, or one with a password", "save it as .xlsx or CSV");
  const std::string extension = extension_of(file.path());
  if (head.starts_with("PK") && (extension == ".xlsx" || extension == ".ods"))
    throw Error("the workbook is cut off or damaged", "copy or save it again");
  constexpr std::array kMagic{"PK\x03\x04"sv,  "PK\x05\x06"sv, "\x1F\x8B"sv, "BZh9"sv,
                              "\xFD\x37zXZ"sv, "7z\xBC\xAF"sv, "Rar!\x1A"sv, "\x28\xB5\x2F\xFD"sv};
  const bool is_tar = head.size() == 262 && head.ends_with("ustar");
  if (is_tar || std::ranges::any_of(kMagic, [&](std::string_view magic) { return head.starts_with(magic); }))
    throw Error("an archive or a compressed file", "unpack it, and give what it holds");
}

/// Whether a file that is not UTF-8 would be data if its encoding were named.
bool needs_only_its_encoding(const std::string& path, ReadOptions options) {
  return std::ranges::any_of(std::array{"latin1", "utf-16le", "utf-16be"}, [&](const char* encoding) {
    options.encoding = encoding;
    try {
      return detect_form(path, options) != Form::Other;
    } catch (const Error&) {
      return false;
    }
  });
}

ReadOptions without_absent_columns(ReadOptions options, const SampleTable& table) {
  const auto is_absent = [&](const std::string& name) {
    return name != kNoColumn && !find_column(table, name) && !find_column(table, name.substr(0, name.find(',')));
  };
  for (std::string* name : {&options.path_column, &options.label_column, &options.group_column}) {
    if (is_absent(*name)) name->clear();
  }
  std::erase_if(options.ignore_columns, is_absent);
  std::erase_if(options.keep_columns, is_absent);
  return options;
}

Dataset list_folder_or_sheet(const std::string& path, const ReadOptions& options, Account& account) {
  const Form form = naming_file(path, [&] { return detect_form(path, options); });
  if (form == Form::Folder) {
    return options.need_labels ? list_class_folders(path, options, /*may_be_class=*/false, account)
                               : list_images(path, account.observer());
  }
  return naming_file(path, [&] {
    auto table = form == Form::Table ? read_table(path, options, {}, account) : VectorTable();
    if (auto* sheet = std::get_if<Dataset>(&table)) return std::move(*sheet);
    throw Error("neither a folder nor a table of pictures", kExpectedLayout);
  });
}

}  // namespace

Form detect_form(const std::string& path, const ReadOptions& options) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return Form::Folder;
  const InputFile file(path);
  if (has_image_signature(file.read_up_to(0, kSignatureBytes))) return Form::Image;
  if (kFeatureFile.matches(file)) return Form::Features;
  if (NpyReader::recognises(file)) return Form::Npy;
  if (is_workbook(file)) return Form::Table;
  refuse_archives(file);
  const std::string extension = extension_of(path);
  if (extension.find("json") != std::string::npos && is_json_table({file, options.encoding})) return Form::Table;
  if (looks_like_libsvm({file, options.encoding})) return Form::Libsvm;

  if (extension == ".features") return Form::Features;
  if (extension == ".npy") return Form::Npy;
  if (extension == ".libsvm" || extension == ".svm") return Form::Libsvm;
  if (extension == ".csv" || extension == ".tsv") return Form::Table;
  if (has_image_extension(path)) return Form::Image;
  try {
    const bool is_named = !(options.images + options.label_column + options.path_column).empty();
    return SampleTable(path, options).is_recognised() || is_named ? Form::Table : Form::Other;
  } catch (const Error& error) {
    if (error.diagnosis().kind != Diagnosis::WrongEncoding) return Form::Other;
    if (!options.encoding.empty() || needs_only_its_encoding(path, options)) throw;
    return Form::Other;
  }
}

std::optional<std::string> feature_value_fault(double value) {
  if (std::abs(value) <= kMaxFeatureMagnitude) return std::nullopt;
  if (std::isnan(value)) return "the value is NaN (not a number)";
  if (std::isinf(value)) return "the value is infinite";
  return fmt::format("the value {} is beyond the limit of {:g}", value, kMaxFeatureMagnitude);
}

std::variant<Dataset, VectorTable> read_table(const std::string& path, const ReadOptions& asked,
                                              const Expected& expected, Account& account) {
  SampleTable table(path, asked, expected.columns);
  const ReadOptions options = asked.may_lack_columns ? without_absent_columns(asked, table) : asked;
  const bool by_position = options.label_column.starts_with("column") ||
                           (!expected.columns.empty() && expected.columns[0].starts_with("column"));

  const Roles roles = named_roles(table, options, account.observer());

  // Exported features have a column of paths too, which may be empty.
  const bool is_exported =
      find_column(table, "f0") || (roles.path && table.columns()[*roles.path].filled == 0 && !roles.open.empty());
  const bool suits_model = !expected.columns.empty() && find_column(table, expected.columns[0]);
  const bool is_named = !options.images.empty() || !options.path_column.empty();
  if ((roles.path || options.path_column != kNoColumn) && (is_named || !(is_exported || suits_model))) {
    if (std::optional<Dataset> sheet = read_label_sheet(table, roles, options, account)) return std::move(*sheet);
  }
  if (table.starts_with_numbers() && !by_position) {
    const std::string by_place =
        fmt::format(", or name the labels' by its place: `label_column` column{}", table.columns().size());
    throw Error("the table has no header row",
                "add a first row that names the columns" + (options.need_labels ? by_place : ""));
  }
  return read_feature_table(table, roles, options, expected, account);
}

Dataset read_dataset(const std::string& path, const ReadOptions& options, Observer& observer) {
  Account account(observer);
  const bool has_masks = !options.regions.masks.empty();
  Dataset images =
      has_masks ? read_regions({&path, 1}, options, account) : list_folder_or_sheet(path, options, account);
  if (options.need_labels && !has_masks) settle_targets(images.samples, options.targets);
  settle_groups(images.samples, options, /*for_model=*/!options.classes.empty(), account);
  account.tell({&path, 1}, images.samples, noun_of(images.samples), has_masks || options.need_labels);
  return images;
}

}  // namespace svmtool
