#include "svmtool/dataset/manifest.hpp"

#include <filesystem>

#include "svmtool/dataset/sample_table.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// The file that `entry` means. A table from Windows has backslashes, and one that is not UTF-8 may hold the very
/// bytes of a name; but a file named exactly as written comes first.
std::string locate(const fs::path& folder, const std::string& entry, bool guessed_encoding) {
  // Spelling stray bytes out again restores the "\x86" of a Windows path, which the table's reader took for a byte.
  std::string forward = as_utf8(entry);
  std::ranges::replace(forward, '\\', '/');
  std::vector<std::string> spellings{entry};
  if (forward != entry) spellings.push_back(forward);
  if (guessed_encoding) spellings.push_back(to_windows_1252(forward));
  if (trim(forward) != forward) spellings.emplace_back(trim(forward));
  std::error_code ignored;
  for (const std::string& spelling : spellings) {
    if (spellings.size() == 1 || fs::exists(folder / spelling, ignored)) return (folder / spelling).string();
  }
  return (folder / forward).string();
}

void warn_of_unused_numbers(const std::string& path, const SampleTable& table, const std::vector<std::string>& cells,
                            Observer& observer) {
  const Indices& others = table.other_columns();
  if (others.size() < 2 ||
      !std::ranges::all_of(others, [&](std::size_t i) { return parse_number(cells[i]).has_value(); }))
    return;
  observer.warning(printable(path) + " lists images, so the columns " +
                   list_some(select(table.csv().header(), others)) +
                   " are not used; to train on those instead, remove the path column");
}

}  // namespace

ImageList read_manifest(const std::string& path, bool need_labels, Observer& observer) {
  const InputFile file(path);
  SampleTable table(file, need_labels);
  const fs::path folder = fs::path(path).parent_path();
  ImageList list;
  std::vector<std::string> cells;
  for (Sample sample; table.next(sample, cells);) {
    sample.path = locate(folder, sample.path, table.csv().guessed_encoding());
    if (list.samples.empty()) warn_of_unused_numbers(path, table, cells, observer);
    list.samples.push_back(sample);
  }
  if (list.samples.empty()) throw Error("the manifest has a header but no rows");
  table.report(path, observer);
  return list;
}

}  // namespace svmtool
