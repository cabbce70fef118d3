#include "labelling/image_contents.hpp"

#include <algorithm>
#include <system_error>

#include "platform/files.hpp"

namespace svmtool {

void ImageContents::listed_anew() {
  is_fresh_ = true;
  by_size_.reset();
  by_content_.clear();
}

bool ImageContents::exists(const std::string& name) const { return !version_of(folder_ / name).empty(); }

std::optional<FileContent> ImageContents::of(const std::string& name, const std::optional<FileContent>& known) {
  const std::filesystem::path path = folder_ / name;
  const std::string version = version_of(path);
  if (version.empty()) return std::nullopt;
  if (known && known->version == version) return known;
  if (const auto found = hashed_.find(name); found != hashed_.end() && found->second.version == version)
    return found->second;
  const std::optional<std::uint64_t> hash = hash_if_readable(path);
  if (!hash) return std::nullopt;
  std::error_code ignored;
  return hashed_[name] = {std::filesystem::file_size(path, ignored), *hash, version};
}

std::vector<std::string> ImageContents::holding(const FileContent& content) {
  if (!by_size_) {
    by_size_.emplace();
    std::error_code ignored;
    for (const std::string& name : images_)
      (*by_size_)[std::filesystem::file_size(folder_ / name, ignored)].push_back(name);
  }
  for (const std::string& name : std::exchange((*by_size_)[content.size], {})) {
    if (const std::optional<FileContent> own = of(name)) by_content_[own->key()].push_back(name);
  }
  std::vector<std::string> names = by_content_[content.key()];
  // The folder may have changed since it was listed.
  std::erase_if(names,
                [&](const std::string& name) { return of(name).value_or(FileContent()).key() != content.key(); });
  std::ranges::sort(names);
  return names;
}

}  // namespace svmtool
