#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <optional>
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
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
    const auto good = std::ranges::find(names, "good", lower_case);
    if (good != names.end() && names.size() > 1) {
      throw Error(fmt::format("{} holds the classes {}, and all would be learned as good",
                              printable(folder.empty() ? source : folder.string()),
                              list_some(std::vector(names.begin(), names.end()))),
                  folder.empty()
                      ? "list the good pictures alone"
                      : "pass a folder of good pictures alone, such as " + printable((folder / *good).string()));
    }
    for (const std::string& name : names) {
      if (sounds_defective(name)) doubtful.push_back(folder / name);
    }
  }
  if (!doubtful.empty()) observer.warning({"every picture is learned as good, even those of " + list_some(doubtful)});
}

/// Of a folder that is divided into parts, the training part, or the good class in that; or else the folder itself.
fs::path training_folder(const fs::path& folder) {
  std::error_code error;
  std::multimap<Part, fs::path> parts;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::optional<PartName> name = part_named(entry.path().filename().string());
    if (name && name->rest.empty() && entry.is_directory(error)) parts.emplace(name->part, entry.path());
  }
  if (parts.count(Part::Train) != 1) return folder;
  const fs::path& training = parts.find(Part::Train)->second;
  if (fs::is_directory(training / "good", error)) return training / "good";
  return parts.size() > 1 ? training : folder;
}

}  // namespace

Dataset read_good_parts(const std::string& path, const ReadOptions& options, Observer& observer) {
  std::error_code ignored;
  if (!fs::exists(path, ignored))
    throw Error(printable(path) + ": no such file or folder", "give a folder of pictures of good parts");
  const std::string source = fs::is_directory(path, ignored) ? training_folder(path).string() : path;
  ReadOptions unlabelled = options;
  unlabelled.need_labels = false;
  Dataset pictures = read_dataset(source, unlabelled, observer);
  if (pictures.samples.empty()) throw Error(printable(source) + " has no images");
  check_classes(source, pictures, observer);
  if (fs::is_directory(source, ignored))
    observer.note(printable(source) + ": " + count_of(pictures.samples.size(), "good picture"));
  return pictures;
}

}  // namespace svmtool
