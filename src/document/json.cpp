#include "document/json.hpp"

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "data/targets.hpp"
#include "features/feature_space.hpp"
#include "platform/encoding.hpp"
#include "svmtool/names.hpp"

namespace svmtool {

std::string json_text(const OrderedJson& value, int indent) {
  const auto escape = [](std::uint32_t code, std::string_view /*bytes*/) {
    // A raw newline is indentation, since `dump` has escaped those in strings.
    return code == '\n' ? std::string("\n") : fmt::format("\\u{:04x}", code);
  };
  return replace_controls(value.dump(indent), escape) + '\n';
}

OrderedJson location_json(const Sample& sample) {
  OrderedJson location = sample.path.empty() && sample.row > 0 ? OrderedJson{{"row", sample.row}}
                                                               : OrderedJson{{"path", as_utf8(sample.path)}};
  if (!is_utf8(sample.path)) location["path_base64"] = base64(sample.path);
  if (sample.frame > 0 || sample.time) location["frame"] = sample.frame;
  if (sample.time) location["time"] = *sample.time;
  if (sample.point) location.update({{"x", sample.point->x}, {"y", sample.point->y}});
  if (const std::optional<cv::Rect>& region = sample.region) {
    location["region"] = {{"x", region->x}, {"y", region->y}, {"width", region->width}, {"height", region->height}};
  }
  return location;
}

OrderedJson names_json(std::span<const std::string> names) {
  OrderedJson list = OrderedJson::array();
  for (const std::string& name : names) list.push_back(as_utf8(name));
  return list;
}

OrderedJson skipped_json(std::span<const Skipped> skipped) {
  OrderedJson list = OrderedJson::array();
  for (const Skipped& file : skipped) {
    list.push_back(location_json({file.path}));
    list.back()["reason"] = as_utf8(file.reason);
  }
  return list;
}

OrderedJson target_json(const Target& target) {
  if (const auto* number = std::get_if<double>(&target)) return *number;
  if (const auto* set = std::get_if<LabelSet>(&target)) return names_json(*set);
  return as_utf8(target_text(target));
}

void add_extractor_json(const FeatureSpace& space, OrderedJson& object) {
  if (!space.extractor) return;
  const auto range_json = [](const std::optional<IntensityRange>& range) {
    return range ? OrderedJson::array({range->low, range->high}) : OrderedJson();
  };
  const DecodeOptions& decode = space.extractor->decode;
  object["bins"] = space.extractor->bins;
  object["max_side"] = decode.max_side;
  object["range"] = range_json(decode.ranges.integer);
  object["float_range"] = range_json(decode.ranges.floating);
  if (space.extractor->bands > 0) object["bands"] = space.extractor->bands;
  if (space.extractor->tile > 0) object["tile"] = space.extractor->tile;
  if (decode.rgb_bands) object["rgb_bands"] = *decode.rgb_bands;
  if (decode.pages != Pages::First) object["pages"] = pages_name(decode.pages);
  if (const NetworkSettings* network = network_of(space)) {
    object["network"] = {{"name", as_utf8(network->name)},
                         {"revision", network->revision.empty() ? OrderedJson() : OrderedJson(network->revision)},
                         {"sha256", network->sha256},
                         {"side", network->side},
                         {"precision", precision_name(network->precision)},
                         {"self_contained", network->weights != nullptr}};
  }
}

}  // namespace svmtool
