#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "data/labels.hpp"
#include "data/readers/readers.hpp"
#include "image/format.hpp"
#include "io/input_file.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

namespace {

namespace fs = std::filesystem;

bool is_clutter(const std::string& name) {
  constexpr std::array<std::string_view, 10> kClutter{
      "__macosx", "@eadir",     "thumbs.db",   "ehthumbs.db",  "desktop.ini",
      "#recycle", "lost+found", "__pycache__", "$recycle.bin", "system volume information"};
  return name.starts_with('.') || std::ranges::count(kClutter, lower_case(name)) > 0;
}

bool may_be_image(const fs::path& path) {
  if (has_image_extension(path.filename().string())) return true;
  try {
    return has_image_signature(InputFile(path.string()).read_up_to(0, kSignatureBytes));
  } catch (const Error&) {
    return true;
  }
}

bool contains(const fs::path& outer, const fs::path& inner) {
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

/// Lists a tree. Links to folders wait until the real folders are done, so a folder that can be reached in two ways
/// is read once, under its own name.
class Walk {
 public:
  Walk(const std::string& root, Observer& observer) : root_(root), observer_(observer) {
    visit({});
    for (; !links_.empty(); links_.pop_front()) follow(links_.front());
    std::ranges::sort(images);
  }

  std::vector<std::string> images;  ///< Relative to the root.
  std::set<std::string> top_folders;
  std::set<std::string> unreadable_folders;

 private:
  void follow(const fs::path& link) {
    std::error_code ignored;
    const fs::path target = fs::canonical(root_ / link, ignored);
    const bool loops = contains(target, fs::canonical((root_ / link).parent_path(), ignored)) ||
                       contains(target, fs::canonical(root_, ignored));
    if (loops || visited_.contains(target)) {
      observer_.warning({fmt::format("not following the link {}: {}", printable((root_ / link).string()),
                                     loops ? "it makes a loop" : "its folder is already read")});
    } else {
      visit(link);
    }
  }

  void visit(const fs::path& folder) {
    throw_if_cancelled(observer_);
    std::error_code error;
    if (!visited_.insert(fs::canonical(root_ / folder, error)).second && !error) return;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator it(root_ / folder, error); !error && it != fs::directory_iterator();
         it.increment(error)) {
      if (!is_clutter(it->path().filename().string())) entries.push_back(*it);
    }
    if (error && folder.empty()) throw Error(fmt::format("{}: {}", printable(root_.string()), error.message()));
    if (error) {
      images.push_back(folder.string());
      unreadable_folders.insert(folder.string());
    } else if (!folder.empty() && !folder.has_parent_path()) {
      top_folders.insert(folder.string());
    }
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = folder / entry.path().filename();
      if (!entry.is_directory(error)) {
        if (may_be_image(entry.path())) images.push_back(name.string());
      } else if (entry.is_symlink(error)) {
        links_.push_back(name);
      } else {
        visit(name);
      }
    }
  }

  fs::path root_;
  Observer& observer_;
  std::set<fs::path> visited_;
  std::deque<fs::path> links_;
};

bool names_a_split(const std::string& folder) {
  constexpr std::array<std::string_view, 5> kWords{"train", "val", "test", "dev", "holdout"};
  return std::ranges::any_of(kWords, [name = lower_case(folder)](std::string_view word) {
    return name.starts_with(word) || name.ends_with(word);
  });
}

/// Throws if the top folders are a training and a test set rather than classes: if two with such names hold the same
/// class, or if all have such names and one holds several classes.
void refuse_split_folders(const std::string& folder, std::span<const std::string> images) {
  std::map<std::string, std::set<std::string>> classes_of_split;
  std::map<std::string, std::set<std::string>> splits_of_class;
  bool only_splits = true;
  for (const std::string& image : images) {
    const std::vector<std::string> parts = split(image, '/');
    if (parts.size() < 2) continue;
    only_splits = only_splits && names_a_split(parts[0]);
    if (!names_a_split(parts[0])) continue;
    std::set<std::string>& classes = classes_of_split[parts[0]];
    if (parts.size() == 2) continue;
    classes.insert(parts[1]);
    splits_of_class[parts[1]].insert(parts[0]);
  }
  const auto has_several = [](const auto& entry) { return entry.second.size() > 1; };
  std::vector<std::string> splits;
  splits.reserve(classes_of_split.size());
  for (const auto& entry : classes_of_split) splits.push_back(entry.first);
  const auto training = std::ranges::find_if(
      splits, [](const std::string& name) { return lower_case(name).find("train") != std::string::npos; });
  const bool share_a_class = training != splits.end() && std::ranges::any_of(splits_of_class, has_several);
  if (!share_a_class && !(only_splits && std::ranges::any_of(classes_of_split, has_several))) return;
  throw Error(
      fmt::format("{} holds the splits {}, not classes", printable(folder), list_some(splits)),
      fmt::format("pass {}, and score the model on the others",
                  printable((fs::path(folder) / (training == splits.end() ? splits.front() : *training)).string())));
}

}  // namespace

Dataset list_images(const std::string& folder, Observer& observer) {
  Dataset list;
  const Walk walk(folder, observer);
  for (const std::string& image : walk.images) list.samples.push_back({(fs::path(folder) / image).string()});
  return list;
}

Dataset list_class_folders(const std::string& folder, Observer& observer) {
  Walk walk(folder, observer);
  refuse_split_folders(folder, walk.images);
  Dataset list;
  ClassLimit limit;
  std::vector<std::string> loose;
  for (const std::string& image : walk.images) {
    const std::string path = (fs::path(folder) / image).string();
    const std::string top = image.substr(0, image.find('/'));
    if (walk.unreadable_folders.contains(image)) {
      list.skipped.push_back({path, "the folder cannot be opened: check its permissions"});
    } else if (top == image) {
      loose.push_back(image);
    } else {
      limit.add(top);
      walk.top_folders.erase(top);
      list.samples.push_back({.path = path, .target = top});
    }
  }
  if (list.samples.empty()) {
    const char* problem = loose.empty() ? "no images" : "images, but none in class folders";
    throw Error(fmt::format("{} has {}", printable(folder), problem), kExpectedLayout);
  }
  if (!loose.empty()) {
    observer.warning({fmt::format("left out {} beside the class folders of {}: {}", count_of(loose.size(), "file"),
                                  printable(folder), list_some(loose))});
  }
  for (const std::string& empty : walk.top_folders) {
    observer.warning(
        {fmt::format("{} has no images, so it is not a class", printable((fs::path(folder) / empty).string()))});
  }
  return list;
}

}  // namespace svmtool
