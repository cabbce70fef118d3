#pragma once

#include <memory>
#include <string>

#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

// The descriptor `network` runs DINOv2, a pretrained vision transformer, on the CPU. Fetching its weights is the only
// thing for which the library ever goes online. docs/network.md has the method and the limits.
namespace svmtool {

constexpr const char* kDefaultNetwork = "facebook/dinov2-small";

enum class Precision {
  Int8,   ///< The large products take 8-bit numbers, which is several times as fast.
  Float,  ///< The check on that.
};

/// What a network's config.json says.
struct NetworkShape {
  std::size_t width = 0;  ///< Of a token.
  std::size_t layers = 0;
  std::size_t heads = 0;
  std::size_t hidden = 0;     ///< The width inside a layer's perceptron.
  std::size_t patch = 0;      ///< The side of the square of pixels that becomes one token.
  std::size_t positions = 0;  ///< The side of the grid of patches that it was trained on.
  std::size_t registers = 0;
  bool antialias = false;  ///< How that grid is resampled.
  double epsilon = 0;      ///< Of its layer norms.

  /// Of its layers, which have nearly all.
  [[nodiscard]] std::size_t weight_count() const { return layers * width * (4 * width + 2 * hidden); }

  bool operator==(const NetworkShape&) const = default;
};

/// One network, and how it is run. Models and feature files store all this, and refuse other weights.
struct NetworkSettings {
  std::string name;      ///< On the hub, or the absolute path of a folder.
  std::string revision;  ///< The hub's commit; empty for a folder.
  std::string sha256;    ///< Of model.safetensors.
  NetworkShape shape;
  int side = 0;  ///< Each picture is scaled to a square of this many pixels a side.
  Precision precision = Precision::Int8;
  std::shared_ptr<const std::string> weights{};  ///< That file itself, in a self-contained model.
};

/// The folder that holds the config.json and model.safetensors of `name`, which is such a folder or a name on
/// huggingface.co. Unless the Hugging Face cache has them, they are downloaded into it and checked.
SVMTOOL_API std::string fetch_network(const std::string& name = kDefaultNetwork, Observer& observer = Observer::none());

/// Fetches `name`, and returns its settings, with a side of 12 patches. Throws unless it is a DINOv2.
SVMTOOL_API NetworkSettings choose_network(const std::string& name = kDefaultNetwork,
                                           Observer& observer = Observer::none());

}  // namespace svmtool
