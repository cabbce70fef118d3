#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "features/feature_file.hpp"
#include "features/feature_space.hpp"
#include "image/band_meanings.hpp"
#include "io/container.hpp"
#include "nn/adapters.hpp"
#include "nn/settings.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/image.hpp"
#include "svmtool/names.hpp"
#include "svmtool/network.hpp"

namespace svmtool {
namespace {

using nlohmann::json;

constexpr std::size_t kMaxBlocks = 256;

json range_json(const std::optional<IntensityRange>& range) {
  return range ? json::array({range->low, range->high}) : json();
}

std::optional<IntensityRange> read_range(const json& field, const ContainerReader& reader) {
  if (field.is_null()) return std::nullopt;
  const IntensityRange range{field.at(0), field.at(1)};
  reader.require(range.low < range.high && std::isfinite(range.high - range.low), "its intensity range is invalid");
  return range;
}

/// Appended to the stored precision of a tuned network. A release that knows no adapters then refuses the file, instead
/// of predicting without them.
constexpr std::string_view kTunedSuffix = ", tuned";

std::shared_ptr<const std::vector<float>> read_adapters(const NetworkShape& shape, const ContainerReader& reader) {
  constexpr float kLargest = 1e6;
  std::vector<float> values = reader.numbers<float>("adapters", adapter_size(shape));
  reader.require(std::ranges::all_of(values, [](float value) { return std::abs(value) <= kLargest; }),
                 "its adapters are out of range");
  return std::make_shared<const std::vector<float>>(std::move(values));
}

json write_network(const NetworkSettings& network, ContainerWriter& writer) {
  writer.put("network_name", std::vector{network.name});  // The path of a folder need not be UTF-8, as JSON must be.
  if (network.adapters) writer.put("adapters", *network.adapters);
  const NetworkShape& shape = network.shape;
  json field{{"revision", network.revision}, {"sha256", network.sha256},
             {"side", network.side},         {"precision", precision_name(network.precision)},
             {"width", shape.width},         {"layers", shape.layers},
             {"heads", shape.heads},         {"hidden", shape.hidden},
             {"patch", shape.patch},         {"positions", shape.positions},
             {"registers", shape.registers}, {"antialias", shape.antialias},
             {"epsilon", shape.epsilon}};
  if (network.adapters) field["precision"] = std::string(precision_name(network.precision)).append(kTunedSuffix);
  if (shape.standardisation != Standardisation()) {
    field["means"] = shape.standardisation.means;
    field["deviations"] = shape.standardisation.deviations;
  }
  return field;
}

NetworkSettings read_network(const json& field, const ContainerReader& reader) {
  const auto size = [&](const char* name) { return reader.count(field.at(name), 0, INT_MAX); };
  std::string precision = field.at("precision");
  const bool is_tuned = precision.ends_with(kTunedSuffix);
  if (is_tuned) precision.resize(precision.size() - kTunedSuffix.size());
  if (precision != "int8" && precision != "float")
    throw Error("the precision " + in_quotes(precision) + " is unknown: upgrade svmtool");
  NetworkSettings network{.name = reader.texts("network_name", 1).front(),
                          .revision = field.at("revision"),
                          .sha256 = field.at("sha256"),
                          .shape = {size("width"), size("layers"), size("heads"), size("hidden"), size("patch"),
                                    size("positions"), size("registers"), field.at("antialias"), field.at("epsilon")},
                          .side = static_cast<int>(size("side")),
                          .precision = precision == "float" ? Precision::Float : Precision::Int8};
  if (field.contains("means")) {
    network.shape.standardisation = {field["means"].get<std::array<double, 3>>(),
                                     field.at("deviations").get<std::array<double, 3>>()};
  }
  try {
    validate(network);
  } catch (const Error&) {
    reader.damaged("the sizes of its network are out of range");
  }
  if (is_tuned) network.adapters = read_adapters(network.shape, reader);
  if (reader.has("network_weights"))
    network.weights = std::make_shared<const std::string>(reader.bytes("network_weights"));
  return network;
}

json write_extractor(const ExtractorSettings& settings, ContainerWriter& writer) {
  const DecodeOptions& decode = settings.decode;
  json field{{"bins", settings.bins},
             {"max_side", decode.max_side},
             {"max_pixels", decode.max_pixels},
             {"integer_range", range_json(decode.ranges.integer)},
             {"float_range", range_json(decode.ranges.floating)}};
  // Where a file leaves out one of the fields below, images are read as in the releases that lacked it.
  if (settings.bands > 0) field["bands"] = settings.bands;
  if (settings.tile > 0) field["tile"] = settings.tile;
  if (decode.rgb_bands) field["rgb_bands"] = *decode.rgb_bands;
  if (decode.pages != Pages::First) field["pages"] = pages_name(decode.pages);
  if (decode.follows_metadata) field["follows_metadata"] = true;
  if (settings.scaled) field["scaled"] = true;
  if (!decode.named_bands.names.empty()) {
    field["named_bands"] = decode.named_bands.names.size();
    writer.put("band_names", decode.named_bands.names);
  }
  if (decode.named_bands.colours > 0) field["colour_bands"] = decode.named_bands.colours;
  if (settings.network) field["network"] = write_network(*settings.network, writer);
  return field;
}

ExtractorSettings read_extractor(const json& field, const ContainerReader& reader) {
  ExtractorSettings settings{.bins = static_cast<int>(reader.count(field.at("bins"), kMinBins, kMaxBins)),
                             .decode = {.max_side = static_cast<int>(reader.count(field.at("max_side"), 1, INT_MAX)),
                                        .max_pixels = reader.count(field.at("max_pixels"), 1, SIZE_MAX),
                                        .ranges = {read_range(field.at("integer_range"), reader),
                                                   read_range(field.at("float_range"), reader)}}};
  if (field.contains("network")) settings.network = read_network(field["network"], reader);
  const auto band = [&](const json& value) { return static_cast<int>(reader.count(value, 1, kMaxBands)); };
  if (field.contains("bands")) settings.bands = band(field["bands"]);
  if (field.contains("tile")) settings.tile = static_cast<int>(reader.count(field["tile"], 1, kMaxTile));
  if (const auto rgb = field.find("rgb_bands"); rgb != field.end())
    settings.decode.rgb_bands = {band(rgb->at(0)), band(rgb->at(1)), band(rgb->at(2))};
  if (field.contains("pages")) {
    settings.decode.pages = field["pages"] == pages_name(Pages::Declared) ? Pages::Declared : Pages::Channels;
    reader.require(field["pages"] == pages_name(settings.decode.pages), "its rule for pages is unknown");
  }
  settings.decode.follows_metadata = field.value("follows_metadata", false);
  settings.scaled = field.value("scaled", false);
  if (field.contains("named_bands")) {
    settings.decode.named_bands.names = reader.texts("band_names", band(field["named_bands"]));
    const std::span names = named_part(settings.decode.named_bands.names);
    reader.require(std::set(names.begin(), names.end()).size() == names.size(), "two of its bands share a name");
  }
  if (field.contains("colour_bands")) {
    const int colours = settings.decode.named_bands.colours = band(field["colour_bands"]);
    reader.require(colours == 1 || colours == 3, "its colours are neither one nor three");
  }
  return settings;
}

}  // namespace

json write_feature_space(const FeatureSpace& space, ContainerWriter& writer) {
  if (!space.columns.empty()) writer.put("columns", space.columns);
  json description{{"name", as_utf8(space.name)}, {"blocks", json::array()}};
  for (const Block& block : space.blocks) description["blocks"].push_back({{"name", block.name}, {"size", block.size}});
  if (space.first_index) description["first_index"] = *space.first_index;
  if (space.extractor) description["extractor"] = write_extractor(*space.extractor, writer);
  return description;
}

FeatureSpace read_feature_space(const json& description, const ContainerReader& reader) {
  const json& blocks = description.at("blocks");
  reader.require(blocks.is_array() && !blocks.empty() && blocks.size() <= kMaxBlocks, "its blocks are invalid");
  FeatureSpace space{.name = description.at("name")};
  for (const json& block : blocks) {
    space.blocks.push_back({block.at("name"), reader.count(block.at("size"), 1, kMaxDimensions)});
  }
  if (description.contains("extractor")) {
    const std::vector<Block> stored = space.blocks;
    const FeatureSet set{space.name, space.descriptors()};
    const ExtractorSettings settings = read_extractor(description["extractor"], reader);
    reader.require(!set.descriptors.empty() && set.has_network() == settings.network.has_value() &&
                       (!set.has_bands() || settings.bands > 0),
                   "its blocks are invalid");
    space = image_space(set, settings);
    reader.require(std::ranges::equal(stored, space.blocks, {}, &Block::size, &Block::size),
                   "a block's size does not fit its descriptor");
  } else {
    reader.require(space.blocks.size() == 1, "a table has several blocks");
  }
  if (description.contains("first_index")) space.first_index = reader.count(description["first_index"], 0, 1);
  if (reader.has("columns")) space.columns = reader.texts("columns", space.dimensions());
  return space;
}

}  // namespace svmtool
