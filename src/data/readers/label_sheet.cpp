#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "data/nearby_photographs.hpp"
#include "data/readers/image_finder.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/readers.hpp"
#include "data/readers/row_images.hpp"
#include "data/readers/sample_rows.hpp"
#include "data/targets.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// Whether the name of a column suggests that its cells identify images.
bool is_named_as_key(const Column& column) { return suggests_ids(column.name) || suggests_images(column.name); }

class SheetReader {
 public:
  SheetReader(SampleTable& table, Roles roles, const ReadOptions& options, Account& account)
      : table_(table),
        roles_(std::move(roles)),
        options_(options),
        account_(account),
        root_(options.images.empty() ? fs::path(table.path()).parent_path() : fs::path(options.images)),
        finder_(root_, account.observer()) {}

  std::optional<Dataset> read() {
    if (!find_images()) return std::nullopt;
    // Without a header, the first row stands in its place, and names an image too.
    const std::string& name = column(*roles_.path).name;
    if (table_.has_header() && !table_.is_recognised() && !finder_.find(name, rule_, table_.lines()).empty())
      table_.take_header_as_row();
    if (options_.need_labels) {
      if (rule_.found == 0 && column(*roles_.path).filled > 0) refuse_absent({*roles_.path});
      find_labels(table_, roles_, /*is_sheet=*/true, options_.targets);
    }
    check_numeric_ids();
    find_provenance(table_, roles_, options_, account_);
    return samples();
  }

 private:
  [[nodiscard]] const Column& column(std::size_t j) const { return table_.columns()[j]; }

  /// The columns whose cells could name images. Whole numbers are more often features, so a column of them counts only
  /// if its name, its position or `images` suggests it.
  [[nodiscard]] Indices candidates() const {
    Indices found = roles_.open;
    std::erase_if(found, [&](std::size_t j) { return !column(j).holds_file_names(); });
    if (!found.empty()) return found;
    std::ranges::copy_if(roles_.open, std::back_inserter(found), [&](std::size_t j) {
      const bool is_named = is_named_as_key(column(j));
      const bool leads = j == roles_.open.front() && (roles_.labels.empty() || roles_.open.size() == 1);
      return (is_named || column(j).tells_rows_apart()) &&
             (is_named || leads || !column(j).is_numeric() || !options_.images.empty());
    });
    return found;
  }

  [[nodiscard]] std::size_t numeric_columns() const {
    return std::ranges::count_if(roles_.open, [&](std::size_t j) { return column(j).is_numeric(); });
  }

  /// Settles the column of images. False if the table has none.
  bool find_images() {
    if (roles_.path) {
      table_.survey_all();
      rule_ = finder_.rule_for(column(*roles_.path), table_.lines());
      return true;
    }
    const Indices columns = candidates();
    // In a table that may hold features, the first rows must name images, since to survey all rows would be slow.
    const bool may_be_features = options_.images.empty() && numeric_columns() > 2;
    const auto shows_images = [&](std::size_t j) {
      return column(j).holds_file_names() ||
             2 * finder_.rule_for(column(j), table_.lines()).found > column(j).values.size();
    };
    if (may_be_features && std::ranges::none_of(columns, shows_images)) return false;
    if (!columns.empty()) table_.survey_all();

    std::map<std::size_t, ImageFinder::Rule> rules;
    std::size_t most = 0;
    for (const std::size_t j : columns)
      most = std::max(most, (rules[j] = finder_.rule_for(column(j), table_.lines())).found);
    if (most == 0 && !columns.empty() && column(columns[0]).holds_file_names()) refuse_absent(columns);
    if (most == 0) {
      const bool lacks_features = std::ranges::none_of(roles_.open, [&](std::size_t j) {
        return column(j).is_numeric() && !is_named_as_key(column(j)) && !suggests_labels(column(j).name);
      });
      if (!options_.images.empty() || (lacks_features && !columns.empty())) refuse_absent(columns);
      return false;
    }
    std::erase_if(rules, [&](const auto& entry) { return 2 * entry.second.found <= most; });
    settle(rules);
    return true;
  }

  /// Chooses among the columns that name images. They may name the same images, or images and their masks.
  void settle(std::map<std::size_t, ImageFinder::Rule> rules) {
    const auto names_masks = [&](const auto& entry) { return has_mask_word(column(entry.first).name); };
    if (!std::ranges::all_of(rules, names_masks)) std::erase_if(rules, names_masks);
    std::set<std::vector<std::string>> meanings;
    std::vector<std::string> choices;
    for (const auto& [j, rule] : rules) {
      meanings.insert(finder_.find(column(j).values.front(), rule, table_.lines()));
      choices.push_back("`path_column` " + in_quotes(column(j).name));
    }
    if (meanings.size() > 1) throw Error("several columns name pictures", "choose one: " + list_some(choices));
    for (const auto& entry : rules) roles_.take(entry.first);
    roles_.path = rules.begin()->first;
    rule_ = rules.begin()->second;
  }

  [[noreturn]] void refuse_absent(const Indices& columns) const {
    const std::string where = printable(root_.empty() ? "." : root_.string());
    if (columns.empty() || column(columns[0]).values.empty()) {
      throw Error(fmt::format("no column names pictures in {}; the columns are {}", where, table_.column_names()),
                  "name that column with `path_column`");
    }
    const Column& first = column(columns[0]);
    throw Error(
        fmt::format("none of the {} in the column {}, such as {}, is in {} or below it; the columns are {}",
                    count_of(first.values.size(), "picture"), in_quotes(first.name), in_quotes(first.values[0]), where,
                    table_.column_names()),
        "paths are relative to the sheet's own folder: name the pictures' folder with `images`" +
            (numeric_columns() > 1 ? "\nor learn from the numbers, with `ignore_columns` " + in_quotes(first.name)
                                   : ""));
  }

  /// Numeric ids may match images by chance, in a table of features. Throws on that doubt, or notes the alternative.
  void check_numeric_ids() const {
    if (!options_.need_labels || !options_.path_column.empty()) return;
    const Column& images = column(*roles_.path);
    const std::string name = in_quotes(images.name);
    const bool are_features = !roles_.open.empty() && numeric_columns() == roles_.open.size();
    if (images.is_numeric() && options_.images.empty() && (are_features || !is_named_as_key(images))) {
      throw Error(
          fmt::format("the numbers in the column {} match pictures, but the table could as well hold features", name),
          fmt::format("learn from the pictures with `path_column` {}, or from the numbers with `path_column` {}", name,
                      kNoColumn));
    }
    if (!are_features || roles_.open.size() < 2 || !options_.classes.empty()) return;
    account_.add("`ignore_columns` " + name + " would learn from the numbers instead");
  }

  Dataset samples() {
    SampleRows rows(table_, roles_, options_);
    std::vector<Sample> all;
    std::vector<TableCell> cells;
    for (Sample sample; rows.next(sample, cells); all.push_back(sample)) {
      throw_if_cancelled(account_.observer());
      sample.path = cells[*roles_.path].text;
    }
    Dataset list;
    RowImages images(table_, finder_, rule_, options_);
    for (const std::size_t row : rows.chosen(/*is_sheet=*/true, account_)) {
      Sample& sample = list.samples.emplace_back(std::move(all[row]));
      try {
        sample.path = images.file_of(sample.path, sample.label(), rows.part_of(row));
      } catch (const Error& error) {
        throw Error(rows.place(row, *roles_.path) + ": " + error.what(), error.advice());
      }
    }
    if (!images.example().empty()) account_.add("found by name, as in " + printable(images.example()));
    if (!roles_.open.empty() && options_.need_labels)
      account_.add("not used: " + list_some(names_of(table_, roles_.open)));
    // A cell that spells its image's folder leaves no doubt which is meant.
    if (options_.images.empty() && (rule_.dropped || column(*roles_.path).lacks_folders()))
      require_no_masks_for_photographs(root_, list.samples);
    account_.unite_names(list.samples, options_);
    // A sheet may give an image one row for each of its labels.
    if (unite_labels_by_path(list.samples)) account_.add("the rows of one picture are joined");
    return list;
  }

  SampleTable& table_;
  Roles roles_;
  const ReadOptions& options_;
  Account& account_;
  fs::path root_;
  ImageFinder finder_;
  ImageFinder::Rule rule_;
};

}  // namespace

std::optional<Dataset> read_label_sheet(SampleTable& table, const Roles& roles, const ReadOptions& options,
                                        Account& account) {
  std::error_code ignored;
  if (!options.images.empty() && !fs::is_directory(options.images, ignored))
    throw Error(fmt::format("`images` names {}, which is not a folder", printable(options.images)));
  return SheetReader(table, roles, options, account).read();
}

}  // namespace svmtool
