#include "image/codecs/tiff_image.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <string_view>
#include <utility>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "image/band_meanings.hpp"
#include "image/codecs/ome.hpp"
#include "image/format.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

/// What follows `key`, where that is not the end of a longer word; empty if it is not there.
std::string_view text_after(std::string_view text, std::string_view key) {
  for (std::size_t at = text.find(key, 1); at != std::string_view::npos; at = text.find(key, at + 1)) {
    if (std::isspace(static_cast<unsigned char>(text[at - 1])) != 0) return text.substr(at + key.size());
  }
  return "";
}

int number_after(std::string_view text, std::string_view key) {
  int number = 0;
  text = text_after(text, key);
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::clamp(number, 1, kMaxBands + 1);
}

/// The pages that are the channels of the first slice, as ImageJ describes them. OME's sizes are read in this way only
/// where its XML is broken, or metadata are not followed.
struct Channels {
  int count = 1;
  int step = 1;
};

Channels declared_channels(const TiffPage::Facts& first, int pages) {
  const std::string_view description = first.description;
  if (first.bands != 1) return {};
  if (description.starts_with("ImageJ=")) {
    const int count = number_after(description, "channels=");
    if (count > 1 && pages == 1) {
      throw Error("ImageJ has put all its channels behind one page, as it does in very large files",
                  "save it as OME-TIFF, or read one channel with `pages` first");
    }
    return {std::min(count, pages)};
  }
  Channels channels{number_after(description, "SizeC=\"")};
  const std::string_view order = text_after(description, "DimensionOrder=\"XY").substr(0, 2);
  for (const char axis : order.substr(0, order.find('C')))
    channels.step *= number_after(description, std::string("Size") + axis + "=\"");
  return {std::min(channels.count, (pages - 1) / channels.step + 1), channels.step};
}

/// Whether a page is marked as a smaller copy, or described as a slide's label, macro image, thumbnail or preview.
bool is_marked_as_extra(const TiffPage::Facts& page) {
  constexpr std::size_t kStart = 256;
  const auto names_extra = [](const std::string& line) {
    const std::string word = line.substr(0, line.find_first_of(" _\r"));
    return word == "label" || word == "macro" || word == "thumbnail" || word == "preview";
  };
  return page.is_reduced ||
         std::ranges::any_of(split(lower_case(page.description.substr(0, kStart)), '\n'), names_extra);
}

/// The directory of the full-sized image: the first, unless that is only a preview of a later one.
std::size_t full_directory(const TiffPage& page, const TiffPage::Facts& first) {
  constexpr std::size_t kMaxSearched = 64;
  const auto area = [](const TiffPage::Facts& facts) { return static_cast<double>(facts.width) * facts.height; };
  const std::vector<TiffPage::Facts> later = page.facts_ahead(kMaxSearched);
  const bool is_extra = is_marked_as_extra(first);
  std::size_t best = 0;
  double most = 0;
  for (std::size_t i = 0; i < later.size(); ++i) {
    const double own = area(later[i]);
    const bool is_fuller = own >= kPreviewRatio * area(first) || (is_extra && own > area(first));
    if (later[i].is_mask || !is_fuller || own <= most) continue;
    best = i + 1;
    most = own;
  }
  if (first.is_dng || (best == 0 && first.is_reduced && first.has_subdirectories)) {
    throw Error("only a preview of it can be read, as in DNG, NEF and other camera raw files",
                "develop it, and save it as TIFF or JPEG");
  }
  return best;
}

Error absent_channels() {
  return Error("its OME metadata describe planes that are in other files, or missing",
               "join the files into one, with bfconvert for instance, or read one page of each with `pages` first");
}

TiffImage ome_image(TiffPage& page, OmeSlice slice, Pages rule) {
  TiffImage image{{slice.directories.front().value_or(0)}};
  if (rule != Pages::First) {
    image.directories.resize(slice.directories.size());
    std::ranges::transform(slice.directories, image.directories.begin(), [](std::optional<std::size_t> directory) {
      if (!directory) throw absent_channels();
      return *directory;
    });
  }
  if (!page.advance_to(std::ranges::min(image.directories))) throw absent_channels();
  std::vector<std::size_t> alike = page.pages_alike();
  image.pages = static_cast<int>(alike.size());
  if (page.facts().bands > 1) image.directories = {alike.front()};
  if (image.directories.size() > 1) {
    if (alike.size() == 1) throw absent_channels();
    image.channels = std::make_shared<const BandMeanings>(std::move(slice.channels));
  } else if (rule == Pages::Channels) {
    image.directories = std::move(alike);
  }
  return image;
}

}  // namespace

TiffImage find_image(TiffPage& page, const DecodeOptions& options) {
  if (options.follows_metadata) {
    const TiffPage::Facts first = page.facts();
    if (std::optional<OmeSlice> slice = read_ome_slice(first.description, first.bands))
      return ome_image(page, std::move(*slice), options.pages);
    page.advance_to(full_directory(page, first));
  }
  const std::vector<std::size_t> alike = page.pages_alike();
  const auto pages = static_cast<int>(alike.size());
  Channels channels = options.pages == Pages::First ? Channels() : declared_channels(page.facts(), pages);
  if (channels.count == 1 && options.pages == Pages::Channels) channels = {pages};
  TiffImage image{std::vector<std::size_t>(channels.count), pages};
  for (int c = 0; c < channels.count; ++c) image.directories[c] = alike[c * channels.step];
  return image;
}

NamedBands read_named_bands(const std::string& path, const DecodeOptions& options) {
  try {
    const InputFile file(path);
    if (!starts_as_tiff(file)) return {};
    TiffPage page(file, 0);
    const TiffImage image = find_image(page, options);
    const std::shared_ptr<const BandMeanings> meanings =
        image.directories.size() > 1 ? image.channels : page.meanings();
    if (!meanings) return {};
    std::vector<std::string> names = distinct_names(*meanings);
    if (image.directories.size() > 1) return {names};
    const TiffPage::Facts facts = page.facts();
    if (facts.ends_with_alpha && !names.empty() && names.back().empty()) names.pop_back();  // No band stands for it.
    return {names, facts.colour_bands};
  } catch (const Error&) {
    return {};  // The error is reported when the image is decoded.
  }
}

}  // namespace svmtool
