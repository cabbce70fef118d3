#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/network.hpp"

namespace svmtool {

/// A network takes (level / 255 - mean) / deviation of red, green and blue. The defaults are ImageNet's.
struct Standardisation {
  std::array<double, 3> means{0.485, 0.456, 0.406};
  std::array<double, 3> deviations{0.229, 0.224, 0.225};

  bool operator==(const Standardisation&) const = default;
};

/// What a network's config.json and preprocessor_config.json say.
struct NetworkShape {
  std::size_t width = 0;  ///< The number of values in a token.
  std::size_t layers = 0;
  std::size_t heads = 0;
  std::size_t hidden = 0;     ///< The width inside a layer's perceptron.
  std::size_t patch = 0;      ///< The side of the square of pixels that becomes one token.
  std::size_t positions = 0;  ///< The side of the grid of patches that it was trained on.
  std::size_t registers = 0;
  bool antialias = false;  ///< Whether that grid is resampled with antialiasing.
  double epsilon = 0;      ///< What the layer norms add to the variance.
  Standardisation standardisation{};

  /// Weights in the transformer layers, which hold nearly all of them.
  [[nodiscard]] std::size_t weight_count() const { return layers * width * (4 * width + 2 * hidden); }

  bool operator==(const NetworkShape&) const = default;
};

/// One network, and how it is run. Models and feature files store all this, and refuse other weights.
struct NetworkSettings {
  std::string name;      ///< A name on the hub, or the absolute path of a folder.
  std::string revision;  ///< The hub's commit; empty for a folder.
  std::string sha256;    ///< The checksum of model.safetensors.
  NetworkShape shape;
  int side = 0;  ///< Each image is scaled to a square of this many pixels a side.
  Precision precision = Precision::Int8;
  std::shared_ptr<const std::string> weights{};  ///< The content of model.safetensors, in a self-contained model.
  std::shared_ptr<const std::vector<float>> adapters{};  ///< Set if the network was tuned: see adapters.hpp.

  /// `side` in patches, and the number of patches in the square.
  [[nodiscard]] std::size_t grid_side() const { return side / shape.patch; }
  [[nodiscard]] std::size_t grid_area() const { return grid_side() * grid_side(); }
};

/// The default side of the network's input, in patches.
constexpr int kUsualPatches = 12;
/// The longest side, in patches. Attention costs the fourth power of this.
constexpr int kMaxPatches = 80;

/// Reads the text of a config.json. Throws unless it describes a DINOv2 within our limits.
NetworkShape parse_network_config(std::string_view text);

/// Reads the text of a preprocessor_config.json.
Standardisation parse_preprocessor_config(std::string_view text);

/// Throws unless each size is within our limits.
void validate(const NetworkShape& shape);

/// Validates the shape, and throws a UsageError unless the side suits it.
void validate(const NetworkSettings& settings);

}  // namespace svmtool
