#include "data/readers/masks.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "data/readers/naming.hpp"
#include "image/decode.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

struct Name {
  std::string bare;  ///< Its stem up to a word for masks, or after one at its start: "7" of "7_mask_2" and "mask_7".
  std::size_t words_in_folder = 0;
  std::size_t mask_words = 0;  ///< In the folder and the stem together.
};

Name analyse(const fs::path& image) {
  // A folder named "label" may well be a class.
  const auto names_masks = [](const std::string& word) { return is_mask_word(word) && word != "label"; };
  Name name{.words_in_folder =
                static_cast<std::size_t>(std::ranges::count_if(words_of(image.parent_path().string()), names_masks))};
  name.mask_words = name.words_in_folder;
  for (const std::string& word : words_of(image.stem().string())) {
    if (!is_mask_word(word)) {
      if (!suggests_images(word)) name.bare += word + ' ';
      continue;
    }
    ++name.mask_words;
    if (!name.bare.empty()) break;
  }
  return name;
}

/// Whether nearly every pixel is like its neighbour, or there are only a few colours.
bool is_flat(const fs::path& file) {
  constexpr std::size_t kFewColours = 8;
  try {
    const cv::Mat_<cv::Vec3b> pixels = decode_image(FileBytes(file.string()).view(), {.max_side = 1024}).pixels;
    const std::span all(pixels[0], pixels.total());
    std::vector<cv::Vec3b> colours;
    std::size_t changes = 0;
    for (std::size_t i = 1; i < all.size(); ++i) {
      if (all[i] == all[i - 1]) continue;
      ++changes;
      if (colours.size() <= kFewColours && std::ranges::count(colours, all[i]) == 0) colours.push_back(all[i]);
    }
    return colours.size() <= kFewColours || 4 * changes < all.size();
  } catch (const Error&) {
    return false;  // The error is reported when the image is read as a sample.
  }
}

struct Suspect {
  std::size_t image;
  fs::path file;
  fs::path original;
  bool is_twin = false;  ///< Its name is that of its neighbour `original`, and a word for masks.

  /// Unless it is a twin, a flat image beside a flat original may as well be one of two drawings.
  [[nodiscard]] bool is_mask() const { return is_flat(file) && (is_twin || !is_flat(original)); }
};

/// Which of one folder's suspects are masks. If an evenly spread sample of them agrees, the rest are not decoded.
std::vector<bool> confirm_masks(const std::vector<Suspect>& suspects) {
  constexpr std::size_t kEnough = 20;
  const std::size_t step = suspects.size() / kEnough;
  std::size_t masks = 0;
  for (std::size_t k = 0; step > 1 && k < kEnough; ++k) masks += suspects[k * step].is_mask() ? 1 : 0;
  std::vector<bool> verdicts(suspects.size(), masks > 0);
  if (step > 1 && masks % kEnough == 0) return verdicts;
  for (std::size_t i = 0; i < suspects.size(); ++i) verdicts[i] = suspects[i].is_mask();
  return verdicts;
}

std::string folder_of(const std::string& image) { return image.substr(0, image.rfind('/') + 1); }

/// The images that may be masks, by folder. Each is named after another image, which has fewer words for masks.
std::map<std::string, std::vector<Suspect>> find_suspects(const fs::path& root, const std::vector<std::string>& images,
                                                          const std::vector<Name>& names) {
  const auto stem_of = [](const std::string& image) { return image.substr(0, image.rfind('.')); };
  // `plainest` holds the image with the fewest mask words for three keys: folder and bare name, bare name, folder.
  const auto keys = [&](std::size_t i) {
    return std::array{folder_of(images[i]) + '/' + names[i].bare, "?" + names[i].bare, folder_of(images[i])};
  };
  const bool has_words = std::ranges::any_of(names, [](const Name& name) { return name.mask_words > 0; });
  std::unordered_map<std::string, std::size_t> plainest;
  for (std::size_t i = 0; has_words && i < images.size(); ++i) {
    for (const std::string& key : keys(i)) {
      std::size_t& best = plainest.emplace(key, i).first->second;
      if (names[i].mask_words < names[best].mask_words) best = i;
    }
  }
  std::map<std::string, std::vector<Suspect>> suspects;
  for (std::size_t i = 0; i < images.size(); ++i) {
    std::optional<Suspect> suspect;
    for (std::size_t k = 0; names[i].mask_words > 0 && k < keys(i).size() && !suspect; ++k) {
      const std::size_t other = plainest[keys(i)[k]];
      if (names[other].mask_words < names[i].mask_words) suspect = {i, root / images[i], root / images[other], k == 0};
    }
    // A mask may also have just a suffix: "7_lesion.png" beside "7.png".
    const std::string shorter = stem_of(images[i]).substr(0, stem_of(images[i]).find_last_of("_-"));
    const auto other = std::ranges::lower_bound(images, shorter + '.');
    if (!suspect && shorter != stem_of(images[i]) && other != images.end() && stem_of(*other) == shorter)
      suspect = {i, root / images[i], root / *other};
    if (suspect) suspects[folder_of(images[i])].push_back(*suspect);
  }
  return suspects;
}

}  // namespace

std::vector<std::string> take_masks(const std::string& folder, std::vector<std::string>& images) {
  std::vector<Name> names(images.size());
  std::ranges::transform(images, names.begin(), analyse);
  const auto suspects = find_suspects(folder, images, names);
  std::vector<bool> is_mask(images.size());
  std::set<std::string> mask_folders;  // Every file in these folders is a mask, even if its image is missing.
  for (const auto& [name, some] : suspects) {
    const std::vector<bool> verdicts = confirm_masks(some);
    // Without a word for masks, it takes three flat variants of photographs to make a pattern.
    const bool is_pattern = std::ranges::count(verdicts, true) >= 3;
    for (std::size_t k = 0; k < some.size(); ++k)
      is_mask[some[k].image] = verdicts[k] && (is_pattern || names[some[k].image].mask_words > 0);
    const bool apart = some[0].file.parent_path() != some[0].original.parent_path();
    if (apart && names[some[0].image].words_in_folder > 0 && std::ranges::count(verdicts, false) == 0)
      mask_folders.insert(name);
  }
  std::vector<std::string> masks;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < images.size(); ++i)
    (is_mask[i] || mask_folders.contains(folder_of(images[i])) ? masks : others).push_back(images[i]);
  images = std::move(others);
  return masks;
}

}  // namespace svmtool
