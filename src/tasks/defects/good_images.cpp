#include <fmt/format.h>

#include <filesystem>

#include "base/phrases.hpp"
#include "data/groups.hpp"
#include "data/readers/masks.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/readers.hpp"
#include "data/sample.hpp"
#include "svmtool/good_parts.hpp"

// Reading GOOD. Whatever is read here is learned as good, so a defect that slips in is never found again.
namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// Of a folder that is divided into parts, the training part, or if `finds_good` the class good in that; or else the
/// folder itself.
fs::path training_folder(const fs::path& folder, bool finds_good, Observer& observer) {
  std::error_code error;
  std::multimap<Part, fs::path> parts;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::optional<Part> part = plain_part(entry.path().filename().string());
    if (part && entry.is_directory(error)) parts.emplace(*part, entry.path());
  }
  if (parts.count(Part::Train) != 1) return folder;
  const fs::path& training = parts.find(Part::Train)->second;
  if (finds_good && fs::is_directory(training / "good", error)) {
    std::vector<std::string> others;
    for (const fs::directory_entry& entry : fs::directory_iterator(training, error)) {
      if (entry.is_directory(error) && entry.path() != training / "good") others.push_back(entry.path().string());
    }
    if (!others.empty()) observer.warning({"left out " + list_some(others) + ", beside the good parts"});
    return training / "good";
  }
  return parts.size() > 1 ? training : folder;
}

/// The images of a folder, without masks and without the maps that `predict` draws.
Dataset list_good_folder(const std::string& folder, Observer& observer) {
  Dataset images = list_images(folder, observer);
  std::vector<std::string> files;
  files.reserve(images.samples.size());
  for (const Sample& sample : images.samples) files.push_back(fs::path(sample.path).lexically_relative(folder));
  take_masks(folder, files);
  const std::size_t others = std::erase_if(images.samples, [&](const Sample& sample) {
    return sample.path.ends_with(".map.png") ||
           !std::ranges::binary_search(files, fs::path(sample.path).lexically_relative(folder).string());
  });
  if (images.samples.empty()) throw Error(printable(folder) + " has no images");
  std::set<std::string> inner;
  for (Sample& sample : images.samples) {
    const fs::path below = fs::path(sample.path).lexically_relative(folder).parent_path();
    sample.target = class_target(below);
    if (!below.empty()) inner.insert(*below.begin());
  }
  observer.note(fmt::format("{}: {}{}{}", printable(folder), count_of(images.samples.size(), "picture"),
                            inner.empty() ? "" : ", in " + list_some(std::vector(inner.begin(), inner.end())),
                            others == 0 ? "" : fmt::format("; left out {} masks or heat maps", others)));
  return images;
}

/// A sheet needs no labels here. But where a column calls some images good, the others must not slip in.
Dataset read_good_sheet(const std::string& path, ReadOptions options, Observer& observer) {
  options.need_labels = false;
  naming_file(path, [&] {
    if (!options.label_column.empty() || detect_form(path, options) != Form::Table) return;
    SampleTable table(path, options);
    table.survey_all();
    const auto is_good = [&](const std::string& value) {
      return suggests_good(value) || std::ranges::count(options.classes, value) > 0;
    };
    for (const Column& column : table.columns()) {
      const bool is_ignored = std::ranges::count(options.ignore_columns, column.name) > 0;
      if (!is_ignored && column.values.size() > 1 && std::ranges::any_of(column.values, is_good))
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
  if (!is_folder) return read_good_sheet(path, options, observer);
  Dataset images = list_good_folder(training_folder(path, options.classes.empty(), observer), observer);
  Account account(observer);
  settle_groups(images.samples, options, /*for_model=*/false, account);
  return images;
}

}  // namespace svmtool
