#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"

// Reading GOOD. Whatever is read here is learned as good, so a defect that slips in is never found again.
namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// Throws if some of the `classes` of `path` are called good, and so the others are not.
void refuse_other_classes(const std::string& path, const std::set<std::string>& classes, bool are_folders) {
  const auto good = std::ranges::find(classes, "good", lower_case);
  if (good == classes.end() || classes.size() == 1) return;
  throw Error(fmt::format("{} holds the classes {}, and all would be learned as good", printable(path),
                          list_some(std::vector(classes.begin(), classes.end()))),
              are_folders ? "pass " + printable((fs::path(path) / *good).string()) : "list the good pictures alone");
}

}  // namespace

Dataset read_good_parts(const std::string& path, const ReadOptions& options, Observer& observer) {
  std::error_code ignored;
  if (!fs::exists(path, ignored))
    throw Error(printable(path) + ": no such file or folder", "give a folder of pictures of good parts");
  const fs::path shipped = fs::path(path) / "train" / "good";
  const std::string source = fs::is_directory(shipped, ignored) ? shipped.string() : path;
  ReadOptions unlabelled = options;
  unlabelled.need_labels = false;
  Dataset pictures = read_dataset(source, unlabelled, observer);
  if (pictures.samples.empty()) throw Error(printable(source) + " has no images");

  const bool is_folder = fs::is_directory(source, ignored);
  std::set<std::string> classes;
  for (const Sample& sample : pictures.samples) {
    const fs::path folder = fs::path(sample.path).lexically_relative(source).parent_path();
    const std::string name = !is_folder ? sample.label() : folder.empty() ? "" : folder.begin()->string();
    if (!name.empty()) classes.insert(name);
  }
  refuse_other_classes(source, classes, is_folder);
  return pictures;
}

}  // namespace svmtool
