#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "base/phrases.hpp"
#include "data/labels.hpp"
#include "data/readers/layout.hpp"
#include "data/readers/masks.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/readers.hpp"
#include "data/readers/walk.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_unlabelled(const fs::path& folder, const Listing& listing, const Layout& layout) {
  std::vector<std::string> files;
  for (const std::string& file : listing.data_files) files.push_back((folder / file).string());
  const std::string name =
      printable((layout.levels[0].tree.prefix.empty() ? folder : folder / layout.levels[0].tree.prefix).string());
  const std::string there = files.empty() ? "" : "; there is " + list_some(files);
  if (listing.images.empty()) {
    throw Error(name + " has no images",
                (files.empty() ? "" : "unpack any archive, or give a table itself" + there + '\n') + kExpectedLayout);
  }
  throw Error(name + " has images, but none in class folders",
              "give the sheet that labels them: a .csv, .tsv, .xlsx, .ods or .jsonl with a column of their names" +
                  there +
                  (layout.part ? ""
                               : std::string("\nor label them, with svmtool label\nor, if all show good parts, train "
                                             "with `good_only`\nor else ") +
                                     kExpectedLayout));
}

/// Sub-folders of a class are part of it. But some layouts suggest that they were meant to be the classes.
void warn_of_doubtful_classes(const fs::path& folder, const ClassLevel& level, Observer& observer) {
  std::set<std::vector<std::string>> seen;
  for (const auto& [name, tree] : level.classes) {
    const std::optional<Part> part = plain_part(name);
    if (part && part != Part::Train) {
      observer.warning({fmt::format("{} is read as a class; if it is a part of the data, move it away",
                                    printable((folder / tree.prefix).string()))});
    }
    std::vector<std::string> inner;
    for (const auto& entry : tree.folders()) inner.push_back(entry.first);
    if (inner.size() < 2 || !tree.loose().empty()) continue;
    const bool are_classes =
        std::ranges::all_of(inner, [&](const std::string& other) { return level.classes.contains(other); });
    if (are_classes && std::ranges::count(inner, name) == 0) {
      throw Error(fmt::format("{} holds folders named as the classes beside it, {}, so it seems to be no class itself",
                              printable((folder / tree.prefix).string()), list_some(inner)),
                  "name the folders of the classes one by one, or move it away");
    }
    if (are_classes || part || !seen.insert(inner).second) {
      observer.warning({fmt::format("{} is read as one class; if its folders {} are the classes, give it instead",
                                    printable((folder / tree.prefix).string()), list_some(inner))});
      return;
    }
  }
}

void warn_of_leftovers(const fs::path& folder, const Listing& listing, const std::set<std::string>& with_images,
                       const ClassLevel& level, Observer& observer) {
  const std::string& prefix = level.tree.prefix;
  if (const std::vector<std::string> loose = level.tree.loose(); !loose.empty()) {
    observer.warning({fmt::format("left out {} beside the class folders of {}: {}", count_of(loose.size(), "file"),
                                  printable(folder.string()), list_some(loose))});
  }
  std::vector<std::string> empty;
  for (const std::string& name : listing.folders) {
    const bool is_here =
        name.size() > prefix.size() && name.starts_with(prefix) && name.find('/', prefix.size()) == name.npos;
    if (is_here && !with_images.contains(name)) empty.push_back((folder / name).string());
  }
  if (!empty.empty()) observer.warning({"without images, and so not classes: " + list_some(empty)});
}

/// Drops masks, and the images in any folder _unsure. Returns the masks.
std::vector<std::string> leave_out_strays(const std::string& folder, std::vector<std::string>& images,
                                          Account& account) {
  const std::size_t unsure = std::erase_if(images, [](const std::string& image) {
    return image.starts_with("_unsure/") || image.find("/_unsure/") != std::string::npos;
  });
  if (unsure > 0) account.add(fmt::format("left out {} in _unsure", count_of(unsure, "image")));
  return take_masks(folder, images);
}

void add_layout(const Layout& layout, std::vector<std::string> masks, Account& account) {
  std::vector<std::string> read;
  for (const ClassLevel& level : layout.levels) read.push_back(level.tree.prefix);
  if (layout.part) {
    account.add(fmt::format("`part` {}: {}{}", name_of(*layout.part),
                            layout.unread.empty() && read.size() == 1 ? "of each class" : list_some(read),
                            layout.unread.empty() ? "" : ", and not " + list_some(layout.unread)));
    std::erase_if(masks, [&](const std::string& mask) {
      return std::ranges::none_of(read, [&](const std::string& prefix) { return mask.starts_with(prefix); });
    });
  } else if (!read[0].empty()) {
    account.add("the classes are inside " + printable(read[0]));
  }
  if (!masks.empty())
    account.add(fmt::format("left out {}, such as {}", count_of(masks.size(), "mask"), printable(masks[0])));
  if (!layout.copies.empty())
    account.add("left out the copy in " + list_some(std::vector(layout.copies.begin(), layout.copies.end())));
}

}  // namespace

Dataset list_images(const std::string& folder, Observer& observer) {
  Listing listing = walk(folder, Recognition::ByContent, observer);
  if (listing.videos > 0) {
    observer.note(fmt::format("{}: passed over {}; a prediction reads those that are named one by one",
                              printable(folder), count_of(listing.videos, "video")));
  }
  std::ranges::copy(listing.unreadable_folders, std::back_inserter(listing.images));
  std::ranges::sort(listing.images);
  Dataset list;
  for (const std::string& image : listing.images) list.samples.push_back({(fs::path(folder) / image).string()});
  return list;
}

Dataset list_class_folders(const std::string& folder, const ReadOptions& options, bool may_be_class, Account& account) {
  Listing listing = walk(folder, Recognition::ByContent, account.observer());
  std::set<std::string> with_images;
  for (const std::string& image : listing.images) {
    for (std::size_t slash = image.find('/'); slash != image.npos; slash = image.find('/', slash + 1))
      with_images.insert(image.substr(0, slash));
  }
  const std::vector<std::string> masks = leave_out_strays(folder, listing.images, account);
  Layout layout = naming_file(folder, [&] { return find_layout(folder, {"", listing.images}, options); });

  const std::string own_name = own_name_of(folder);
  ClassLevel& first = layout.levels.front();
  const bool is_class = (may_be_class || std::ranges::count(options.classes, own_name) > 0) && first.classes.empty() &&
                        !layout.part && !listing.images.empty() && !plain_part(own_name);
  if (is_class) first.classes[own_name] = first.tree;
  if (first.classes.empty()) refuse_unlabelled(folder, listing, layout);
  add_layout(layout, masks, account);

  Dataset list;
  ClassLimit limit;
  for (const ClassLevel& level : layout.levels) {
    for (const auto& [name, tree] : level.classes) {
      limit.add(name);
      for (const std::string& image : tree.files)
        list.samples.push_back({.path = (fs::path(folder) / image).string(), .target = name});
    }
    for (const std::string& name : listing.unreadable_folders) {
      if (name.starts_with(level.tree.prefix))
        list.skipped.push_back(
            {(fs::path(folder) / name).string(), "the folder cannot be opened: check its permissions"});
    }
    if (is_class) continue;
    warn_of_leftovers(folder, listing, with_images, level, account.observer());
    if (!layout.part) warn_of_doubtful_classes(folder, level, account.observer());
  }
  std::ranges::stable_sort(list.samples, {}, &Sample::path);
  account.unite_names(list.samples, options);
  return list;
}

}  // namespace svmtool
