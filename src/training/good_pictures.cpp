#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/masks.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/readers.hpp"
#include "io/input_file.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"

// Reading GOOD. Whatever is read here is learned as good, so a defect that slips in is never found again.
namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// The names under each folder that holds `pictures`, from `root` down; or the labels of a table, under "".
std::map<fs::path, std::set<std::string>> classes_under(const fs::path& root, const Dataset& pictures) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(root, ignored);
  std::map<fs::path, std::set<std::string>> classes;
  for (const Sample& sample : pictures.samples) {
    if (!is_folder) {
      if (!sample.label().empty()) classes[""].insert(sample.label());
      continue;
    }
    fs::path folder = root;
    for (const fs::path& name : fs::path(sample.path).lexically_relative(root).parent_path()) {
      classes[folder].insert(name);
      folder /= name;
    }
  }
  return classes;
}

bool sounds_defective(const std::string& name) {
  constexpr std::array<std::string_view, 9> kNames{"anomaly",      "bad", "defect", "defective", "defects",
                                                   "ground_truth", "ng",  "nok",    "reject"};
  return std::ranges::count(kNames, lower_case(name)) > 0;
}

/// Where one class is called good, the others are not.
void check_classes(const std::string& source, const Dataset& pictures, Observer& observer) {
  std::vector<std::string> doubtful;
  for (const auto& [folder, names] : classes_under(source, pictures)) {
    const auto good = std::ranges::find_if(names, suggests_good);
    if (good != names.end() && names.size() > 1) {
      throw Error(fmt::format("{} holds the classes {}, and all would be learned as good",
                              printable(folder.empty() ? source : folder.string()),
                              list_some(std::vector(names.begin(), names.end()))),
                  folder.empty()
                      ? "list the good pictures alone"
                      : "pass a folder of good pictures alone, such as " + printable((folder / *good).string()));
    }
    for (const std::string& name : names) {
      if (sounds_defective(name) || (folder.empty() && names.size() > 1)) doubtful.push_back(folder / name);
    }
  }
  if (!doubtful.empty()) observer.warning({"every picture is learned as good, even those of " + list_some(doubtful)});
}

/// Of a folder that is divided into parts, the training part, or the good class in that; or else the folder itself.
fs::path training_folder(const fs::path& folder, Observer& observer) {
  std::error_code error;
  std::multimap<Part, fs::path> parts;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::optional<Part> part = plain_part(entry.path().filename().string());
    if (part && entry.is_directory(error)) parts.emplace(*part, entry.path());
  }
  if (parts.count(Part::Train) != 1) return folder;
  const fs::path& training = parts.find(Part::Train)->second;
  if (fs::is_directory(training / "good", error)) {
    std::vector<std::string> others;
    for (const fs::directory_entry& entry : fs::directory_iterator(training, error)) {
      if (entry.is_directory(error) && entry.path() != training / "good") others.push_back(entry.path().string());
    }
    if (!others.empty()) observer.warning({"left out " + list_some(others) + ", beside the good parts"});
    return training / "good";
  }
  return parts.size() > 1 ? training : folder;
}

/// The pictures of a folder, without masks and without the maps that `predict` draws.
Dataset list_good_folder(const std::string& folder, Observer& observer) {
  Dataset pictures = list_images(folder, observer);
  std::vector<std::string> files;
  files.reserve(pictures.samples.size());
  for (const Sample& sample : pictures.samples) files.push_back(fs::path(sample.path).lexically_relative(folder));
  take_masks(folder, files);
  const std::size_t others = std::erase_if(pictures.samples, [&](const Sample& sample) {
    return sample.path.ends_with(".map.png") ||
           !std::ranges::binary_search(files, fs::path(sample.path).lexically_relative(folder).string());
  });
  if (pictures.samples.empty()) throw Error(printable(folder) + " has no images");
  const std::set<std::string> inner = classes_under(folder, pictures)[folder];
  observer.note(fmt::format("{}: {}{}{}", printable(folder), count_of(pictures.samples.size(), "good picture"),
                            inner.empty() ? "" : ", in " + list_some(std::vector(inner.begin(), inner.end())),
                            others == 0 ? "" : fmt::format("; left out {} masks or heat maps", others)));
  return pictures;
}

/// A sheet needs no labels here. But where a column calls some pictures good, the others must not slip in.
Dataset read_good_sheet(const std::string& path, ReadOptions options, Observer& observer) {
  options.need_labels = false;
  naming_file(path, [&] {
    if (!options.label_column.empty() || detect_form(path, options) != Form::Table) return;
    SampleTable table(path, options);
    table.survey_all();
    for (const Column& column : table.columns()) {
      const bool is_ignored = std::ranges::count(options.ignore_columns, column.name) > 0;
      if (!is_ignored && column.values.size() > 1 && std::ranges::any_of(column.values, suggests_good))
        options.label_column = column.name;
    }
  });
  return read_dataset(path, options, observer);
}

}  // namespace

Dataset read_good_parts(const std::string& path, const ReadOptions& options, Observer& observer) {
  std::error_code ignored;
  if (!fs::exists(path, ignored))
    throw Error(printable(path) + ": no such file or folder", "give a folder of pictures of good parts");
  const bool is_folder = fs::is_directory(path, ignored);
  if (is_folder && options.part.value_or(Part::Train) != Part::Train)
    throw UsageError("good parts are read from the training part of a folder",
                     "leave out `part`, and name their own folder");
  const std::string source = is_folder ? training_folder(path, observer).string() : path;
  Dataset pictures = is_folder ? list_good_folder(source, observer) : read_good_sheet(source, options, observer);
  check_classes(source, pictures, observer);
  return pictures;
}

}  // namespace svmtool
