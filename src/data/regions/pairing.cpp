#include "data/regions/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "base/phrases.hpp"
#include "data/readers/naming.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

/// The words of a file's name, without those that only say "mask" or "image": "7" for both img_7.tif and 7_mask.png.
std::string bare_name(const fs::path& file) {
  std::vector<std::string> words = words_of(file.stem().string());
  std::erase_if(words, [](const std::string& word) { return is_mask_word(word) || suggests_images(word); });
  return join(words, " ");
}

/// Whether two files lie in different parts, as train/masks/0.png and test/images/0.png do. The folders that they share
/// do not count.
bool lie_in_different_parts(const fs::path& a, const fs::path& b) {
  const auto part_of = [](const fs::path& file, const fs::path& other) {
    return innermost_part(
        fs::absolute(file).lexically_relative(fs::absolute(other).parent_path()).parent_path().string());
  };
  const std::optional<Part> of_a = part_of(a, b);
  const std::optional<Part> of_b = part_of(b, a);
  return of_a && of_b && of_a != of_b;
}

/// How many folders an image and a mask share, and then whether their names are the very same.
using Agreement = std::pair<std::ptrdiff_t, bool>;

Agreement agreement_of(const fs::path& image, const fs::path& mask) {
  const auto is_shared = [&](const fs::path& folder) { return std::count(image.begin(), image.end(), folder) > 0; };
  const fs::path folders = mask.parent_path();
  return {std::count_if(folders.begin(), folders.end(), is_shared), mask.stem() == image.stem()};
}

/// The one of `masks` that agrees best with the image's path. Throws on a tie.
std::string choose_mask(const fs::path& image, const std::vector<std::string>& masks) {
  const auto agreement = [&](const fs::path& mask) { return agreement_of(image, mask); };
  const std::string& best = *std::ranges::max_element(masks, {}, agreement);
  if (std::ranges::count(masks, agreement(best), agreement) == 1) return best;
  throw Error(fmt::format("{} has several masks: {}", printable(image.string()), list_some(masks)),
              "keep one mask for each picture");
}

}  // namespace

std::map<std::string, std::string> pair_by_name(std::span<const Sample> images, std::span<const Sample> masks) {
  std::map<std::string, std::vector<std::string>> by_name;
  for (const Sample& mask : masks) by_name[bare_name(mask.path)].push_back(mask.path);
  const auto masks_for = [&](const Sample& image) {
    auto found = by_name.find(bare_name(image.path));
    if (found == by_name.end()) found = by_name.find(bare_name(image.path + ".mask"));
    std::vector<std::string> named = found == by_name.end() ? std::vector<std::string>() : found->second;
    std::erase_if(named, [&](const std::string& mask) { return lie_in_different_parts(mask, image.path); });
    return named;
  };
  // A mask belongs to the image that it agrees with best, so a namesake in another folder may well have none.
  std::map<std::string, Agreement> best;
  for (const Sample& image : images) {
    for (const std::string& mask : masks_for(image)) best[mask] = std::max(best[mask], agreement_of(image.path, mask));
  }
  std::map<std::string, std::string> pairs;
  std::map<std::string, std::string> taken;
  for (const Sample& image : images) {
    std::vector<std::string> candidates = masks_for(image);
    std::erase_if(candidates, [&](const std::string& mask) { return agreement_of(image.path, mask) < best[mask]; });
    if (candidates.empty()) continue;
    const std::string& mask = pairs[image.path] = choose_mask(image.path, candidates);
    if (const auto [first, is_new] = taken.emplace(mask, image.path); !is_new) {
      throw Error(fmt::format("{} could be the mask of {} or of {}", printable(mask), printable(first->second),
                              printable(image.path)),
                  "give each picture a name, or a sub-folder, that its mask alone shares");
    }
  }
  return pairs;
}

}  // namespace svmtool
