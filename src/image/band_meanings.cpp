#include "image/band_meanings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>
#include <pugixml.hpp>
#include <set>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "image/bands.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

bool changes_values(const BandMeaning& band) { return band.scale != 1 || band.offset != 0; }

/// The position in `own` of each name in `wanted`. Empty if they share no name; throws if they share only some.
std::vector<int> positions_of(std::span<const std::string> wanted, std::span<const std::string> own) {
  std::map<std::string_view, int> positions;
  for (std::size_t b = 0; b < own.size(); ++b) positions[own[b]] = static_cast<int>(b);
  std::vector<int> order;
  std::vector<std::string> absent;
  for (const std::string& name : wanted) {
    const auto found = positions.find(name);
    if (found == positions.end()) {
      absent.push_back(name);
    } else {
      order.push_back(found->second);
    }
  }
  if (order.empty() || absent.empty()) return order;
  throw Error(
      fmt::format("its bands are named {}, without {} of the training pictures", list_some(own), list_some(absent)),
      "give a picture with those bands, or correct the names of its bands");
}

/// Fills the samples of `raster` anew from its bands, with 1 or 3 `colours`. They keep their alpha.
void refill_samples(Raster& raster, int colours) {
  if (colours != raster.colour_channels()) {
    cv::Mat samples(raster.samples.size(), CV_MAKETYPE(raster.samples.depth(), colours + (raster.has_alpha() ? 1 : 0)));
    if (raster.has_alpha()) cv::mixChannels(raster.samples, samples, {raster.samples.channels() - 1, colours});
    raster.samples = samples;
    raster.inverted = false;
    raster.layers.coloured = std::min(samples.channels(), raster.layers.bands);
  }
  std::vector<int> order(raster.samples.channels(), raster.alpha_band);
  for (int c = 0; c < colours; ++c) order[c] = std::min(colours - 1 - c, raster.layers.bands - 1);
  copy_bands(raster.bands, order, raster.samples);
  if (raster.no_data)
    raster.missing = find_no_data(raster.samples.reshape(1), raster.samples.channels(), colours, *raster.no_data);
}

}  // namespace

std::shared_ptr<const BandMeanings> parse_band_meanings(std::string_view xml, int count) {
  if (xml.empty() || count > kMaxBands) return nullptr;
  require_moderate_description(xml);
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size());
  BandMeanings meanings;
  for (const pugi::xml_node item : document.document_element().children("Item")) {
    const int band = item.attribute("sample").as_int(-1);
    const std::string role = lower_case(item.attribute("role").value());
    if (band < 0 || band >= count || (role != "description" && role != "scale" && role != "offset")) continue;
    meanings.resize(count);
    const std::string_view text = trim(item.child_value());
    const double number = parse_number(text).value_or(NAN);
    if (role == "description") meanings[band].name = text;
    // Some writers put a scale of 0 where there is none.
    if (role == "scale" && std::isnormal(number)) meanings[band].scale = number;
    if (role == "offset" && std::isfinite(number)) meanings[band].offset = number;
  }
  return meanings.empty() ? nullptr : std::make_shared<const BandMeanings>(std::move(meanings));
}

std::vector<std::string> distinct_names(const BandMeanings& meanings) {
  std::vector<std::string> names(meanings.size());
  std::ranges::transform(meanings, names.begin(), [](const BandMeaning& band) { return lower_case(band.name); });
  const std::span named = named_part(names);
  const std::set<std::string_view> distinct(named.begin(), named.end());
  if (named.empty() || distinct.size() < named.size() || distinct.contains("")) names.clear();
  return names;
}

std::span<const std::string> named_part(std::span<const std::string> names) {
  while (!names.empty() && names.back().empty()) names = names.first(names.size() - 1);
  return names;
}

void order_bands(Raster& raster, const NamedBands& training) {
  const std::vector<std::string>& wanted = training.names;
  if (!raster.meanings || raster.bands.empty() || wanted.empty()) return;
  const std::vector<std::string> own = distinct_names(*raster.meanings);
  std::vector<int> order = positions_of(named_part(wanted), named_part(own));
  // GDAL marks most files as grey, whatever their bands are. So where the names agree, the mark of training holds.
  const int colours = training.colours > 0 ? training.colours : raster.colour_channels();
  if (order.empty() || (std::ranges::equal(named_part(own), named_part(wanted)) && colours == raster.colour_channels()))
    return;
  const int before = raster.layers.bands;
  const auto named = static_cast<int>(named_part(own).size());
  const bool needs_others = order.size() + (before - named) < wanted.size();
  order.reserve(before);
  for (int band = 0; needs_others && band < named; ++band) {
    if (std::ranges::count(order, band) == 0) order.push_back(band);
  }
  for (int band = named; band < before; ++band) order.push_back(band);  // Transparency seldom has a name.
  select_bands(raster, order);
  if (raster.alpha_band >= named) raster.alpha_band -= before - raster.layers.bands;
  if (raster.alpha_band >= raster.layers.bands) raster.alpha_band = -1;
  if (raster.layers.pages_read == 1) refill_samples(raster, colours);  // A stack's colours are picked later.
}

bool has_units(const Raster& raster) {
  return raster.meanings && std::ranges::any_of(*raster.meanings, changes_values);
}

void scale_colours(Raster& raster, const std::array<int, 3>& rgb) {
  if (!raster.deep || !has_units(raster)) return;
  const int colours = raster.colour_channels();
  cv::Scalar scales = cv::Scalar::all(1 / raster.deep->full.high);  // Alpha keeps this scale.
  cv::Scalar offsets;
  for (int c = 0; c < colours; ++c) {
    const int band = std::clamp(rgb[colours - 1 - c], 1, static_cast<int>(raster.meanings->size())) - 1;
    scales[c] = (*raster.meanings)[band].scale;
    offsets[c] = (*raster.meanings)[band].offset;
  }
  const int channels = raster.samples.channels();
  cv::Mat scaled(raster.samples.size(), CV_32FC(channels));
  cv::Mat row;
  for (int y = 0; y < scaled.rows; ++y) {
    raster.samples.row(y).convertTo(row, CV_64F);
    auto* values = row.ptr<double>();
    for (int i = 0; i < scaled.cols * channels; ++i)
      values[i] = values[i] * scales[i % channels] + offsets[i % channels];
    row.convertTo(scaled.row(y), CV_32F);
  }
  raster.samples = scaled;
  raster.deep = DeepScale{.floating = true, .full = {0, 1}};
}

}  // namespace svmtool
