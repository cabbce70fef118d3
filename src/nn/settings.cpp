#include "nn/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/json_header.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

[[noreturn]] void refuse(const std::string& why) {
  throw Error("not a network that svmtool can run: " + why,
              "use a DINOv2, such as facebook/dinov2-small or facebook/dinov2-base, with or without registers");
}

void require_in_range(const Standardisation& given) {
  if (!std::ranges::all_of(given.means, [](double mean) { return std::abs(mean) <= 1e6; }) ||
      !std::ranges::all_of(given.deviations, [](double deviation) { return deviation >= 1e-6 && deviation <= 1e6; }))
    refuse("its image_mean, image_std or rescale_factor is out of range");
}

}  // namespace

Standardisation parse_preprocessor_config(std::string_view text) {
  const nlohmann::json config = parse_json_header(text, [](const std::string& fault) { throw Error("it " + fault); });
  const auto read = [&](const char* name, auto usual) {
    return config.contains(name) && !config[name].is_null() ? config[name].get<decltype(usual)>() : usual;
  };
  const auto for_each_colour = [&](const char* name, const std::array<double, 3>& usual) {
    if (!config.contains(name) || !config[name].is_number()) return read(name, usual);
    const double all = config[name];
    return std::array{all, all, all};
  };
  try {
    Standardisation own{{0, 0, 0}, {1, 1, 1}};
    if (read("do_normalize", true))
      own = {for_each_colour("image_mean", Standardisation().means),
             for_each_colour("image_std", Standardisation().deviations)};
    // The file's numbers are for levels times its factor, and ours for levels over 255.
    const double white = 255 * (read("do_rescale", true) ? read("rescale_factor", 1 / 255.0) : 1);
    for (std::size_t c = 0; std::abs(white - 1) > 1e-6 && c < 3; ++c) {
      own.means[c] /= white;
      own.deviations[c] /= white;
    }
    require_in_range(own);
    return own;
  } catch (const nlohmann::json::exception&) {
    refuse("a field has the wrong type");
  }
}

NetworkShape parse_network_config(std::string_view text) {
  const nlohmann::json config = parse_json_header(text, [](const std::string& fault) { throw Error("it " + fault); });
  try {
    const std::string type = config.value("model_type", "");
    if (type != "dinov2" && type != "dinov2_with_registers") refuse("its model_type is " + in_quotes(type));
    // What a file leaves out has the default of transformers.
    if (config.value("use_swiglu_ffn", false)) refuse("it has SwiGLU layers, as the giant one does");
    if (config.value("hidden_act", "gelu") != "gelu") refuse("its hidden_act is not gelu");
    if (config.value("num_channels", 3) != 3) refuse("it does not take 3 channels");
    const auto size = [](double value) { return static_cast<std::size_t>(std::clamp(value, 0.0, 1e9)); };
    const double width = config.value("hidden_size", 768.0);
    const double patch = config.value("patch_size", type == "dinov2" ? 14.0 : 16.0);
    const NetworkShape shape{.width = size(width),
                             .layers = size(config.value("num_hidden_layers", 12.0)),
                             .heads = size(config.value("num_attention_heads", 12.0)),
                             .hidden = size(width * config.value("mlp_ratio", 4.0)),
                             .patch = size(patch),
                             .positions = size(config.value("image_size", 224.0) / std::max(patch, 1.0)),
                             .registers = type == "dinov2" ? 0 : size(config.value("num_register_tokens", 4.0)),
                             .antialias = type != "dinov2",
                             .epsilon = config.value("layer_norm_eps", 1e-6)};
    validate(shape);
    return shape;
  } catch (const nlohmann::json::exception&) {
    refuse("a field has the wrong type");
  }
}

void validate(const NetworkShape& shape) {
  const auto require = [](const char* what, std::size_t value, std::size_t least, std::size_t most) {
    if (value < least || value > most)
      refuse(fmt::format("its {} is {}, and the limit is {} to {}", what, value, least, most));
  };
  require("width", shape.width, 1, 2048);
  require("number of layers", shape.layers, 1, 64);
  require("number of heads", shape.heads, 1, shape.width);
  require("perceptron's width", shape.hidden, 1, 16384);  // Sums of that many 8-bit products fit 32 bits.
  require("patch size", shape.patch, 1, 64);
  require("number of positions a side", shape.positions, 1, 256);
  require("number of registers", shape.registers, 0, 64);
  if (shape.width % shape.heads != 0) refuse("its heads do not divide its width");
  if (!(shape.epsilon >= 1e-30 && shape.epsilon <= 1)) refuse("its layer_norm_eps is out of range");
  require_in_range(shape.standardisation);
}

void validate(const NetworkSettings& settings) {
  validate(settings.shape);
  const auto patch = static_cast<int>(settings.shape.patch);
  if (settings.side >= patch && settings.side <= kMaxPatches * patch && settings.side % patch == 0) return;
  const int nearest =
      std::clamp(settings.side / patch + (2 * (settings.side % patch) >= patch ? 1 : 0), 1, kMaxPatches);
  throw UsageError(fmt::format("`network_side` must be a multiple of the patch size, {}, and at most {}, not {}", patch,
                               kMaxPatches * patch, settings.side),
                   fmt::format("the nearest is {}", nearest * patch));
}

}  // namespace svmtool
