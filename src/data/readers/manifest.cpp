#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/readers/readers.hpp"
#include "data/readers/sample_table.hpp"
#include "io/input_file.hpp"
#include "io/line_reader.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// The file that `entry` means. A table from Windows has backslashes, and one that is not UTF-8 may hold the very
/// bytes of a name; but a file named exactly as written comes first.
std::string locate(const fs::path& folder, const std::string& entry, const LineReader& lines) {
  // Spelling stray bytes out again restores the "\x86" of a Windows path, which the table's reader took for a byte.
  std::string forward = as_utf8(entry);
  std::ranges::replace(forward, '\\', '/');
  std::vector<std::string> spellings{entry};
  if (forward != entry) spellings.push_back(forward);
  const std::optional<std::string> saved = lines.as_saved(forward);
  if (saved && saved->find('\0') == std::string::npos) spellings.push_back(*saved);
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
  observer.warning({printable(path) + " lists images, so the columns " +
                    list_some(select(table.csv().header(), others)) +
                    " are not used; to train on those instead, remove the path column"});
}

}  // namespace

Dataset read_manifest(const std::string& path, const ReadOptions& options, Observer& observer) {
  const InputFile file(path);
  SampleTable table({file, options.encoding}, options.need_labels);
  const fs::path folder = fs::path(path).parent_path();
  Dataset list;
  std::vector<std::string> cells;
  for (Sample sample; table.next(sample, cells);) {
    throw_if_cancelled(observer);
    sample.path = locate(folder, sample.path, table.csv().lines());
    if (list.samples.empty()) warn_of_unused_numbers(path, table, cells, observer);
    list.samples.push_back(sample);
  }
  if (list.samples.empty()) throw Error("the manifest has a header but no rows");
  table.report(path, observer);
  return list;
}

}  // namespace svmtool
