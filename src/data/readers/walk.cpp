#include "data/readers/walk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/limits.hpp"
#include "base/progress.hpp"
#include "base/tokens.hpp"
#include "image/format.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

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
  try {
    return has_image_signature(InputFile(path.string()).read_up_to(0, kSignatureBytes));
  } catch (const Error&) {
    return true;
  }
}

bool may_hold_data(const fs::path& path) {
  constexpr std::array kExtensions{".csv", ".tsv", ".xlsx", ".ods", ".jsonl", ".zip",
                                   ".tar", ".tgz", ".gz",   ".7z",  ".rar"};
  return std::ranges::count(kExtensions, extension_of(path.string())) > 0;
}

bool contains(const fs::path& outer, const fs::path& inner) {
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

/// Lists a tree. Links to folders wait until the real folders are done, so a folder that can be reached in two ways
/// is read once, under its own name.
class Walk {
 public:
  Walk(const std::string& root, Recognition recognition, Observer& observer)
      : root_(root), recognition_(recognition), observer_(observer) {
    visit({});
    for (; !links_.empty(); links_.pop_front()) follow(links_.front());
    std::ranges::sort(found.images);
  }

  Listing found;

 private:
  void follow(const fs::path& link) {
    std::error_code ignored;
    const fs::path target = fs::canonical(root_ / link, ignored);
    const bool loops = contains(target, fs::canonical((root_ / link).parent_path(), ignored)) ||
                       contains(target, fs::canonical(root_, ignored));
    if (!loops && !visited_.contains(target)) return visit(link);
    if (recognition_ == Recognition::ByName) return;
    observer_.warning({fmt::format("not following the link {}: {}", printable((root_ / link).string()),
                                   loops ? "it makes a loop" : "its folder is already read")});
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
    (error ? found.unreadable_folders : found.folders).push_back(folder.string());
    if ((entries_ += entries.size()) > kMaxFolderEntries) {
      throw Error(
          fmt::format("{} holds more than the limit of {} files", printable(root_.string()), kMaxFolderEntries));
    }
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = folder / entry.path().filename();
      if (!entry.is_directory(error)) {
        const bool is_image = has_image_extension(entry.path().filename().string()) ||
                              (recognition_ == Recognition::ByContent && may_be_image(entry.path()));
        if (is_image) found.images.push_back(name.string());
        found.videos += has_video_extension(name.string()) ? 1 : 0;
        if (!is_image && may_hold_data(name)) found.data_files.push_back(name.string());
      } else if (entry.is_symlink(error)) {
        links_.push_back(name);
      } else {
        visit(name);
      }
    }
  }

  fs::path root_;
  Recognition recognition_;
  std::size_t entries_ = 0;
  Observer& observer_;
  std::set<fs::path> visited_;
  std::deque<fs::path> links_;
};

}  // namespace

Listing walk(const std::string& folder, Recognition recognition, Observer& observer) {
  Walk done(folder.empty() ? "." : folder, recognition, observer);
  return std::move(done.found);
}

std::string own_name_of(const fs::path& folder) {
  return fs::absolute(folder / ".").lexically_normal().parent_path().filename();
}

}  // namespace svmtool
