#include "support/tiny_network.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/hash.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool::test {

std::vector<float> pattern(std::size_t salt, std::size_t count, double size, double offset) {
  std::vector<float> values;
  for (std::size_t k = 31 * salt; values.size() < count; ++k)
    values.push_back(static_cast<float>(offset + size * std::sin(static_cast<double>(k * (k + 1)) * 0.37)));
  return values;
}

std::string tiny_weights() {
  const std::size_t width = kTinyShape.width;
  nlohmann::json header;
  std::string data;
  const auto add = [&](const std::string& name, const Indices& shape) {
    const std::size_t start = data.size();
    const std::vector<float> values =
        pattern(std::accumulate(name.begin(), name.end(), std::size_t{0}),
                std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()), 0.3,
                shape.size() == 1 && !name.ends_with("bias") ? 1 : 0);
    data += bytes_of(std::span(values));
    header[name] = {{"dtype", "F32"}, {"shape", shape}, {"data_offsets", {start, data.size()}}};
  };
  const auto add_affine = [&](const std::string& name, const Indices& shape) {
    add(name + ".weight", shape);
    add(name + ".bias", {shape[0]});
  };
  add("embeddings.cls_token", {1, 1, width});
  add("embeddings.position_embeddings", {1, 26, width});
  add_affine("embeddings.patch_embeddings.projection", {width, 3, 2, 2});
  add_affine("layernorm", {width});
  for (std::size_t l = 0; l < kTinyShape.layers; ++l) {
    const std::string layer = "encoder.layer." + std::to_string(l) + '.';
    for (const char* part : {"attention.query", "attention.key", "attention.value", "output.dense"})
      add_affine(layer + "attention." + part, {width, width});
    add_affine(layer + "mlp.fc1", {kTinyShape.hidden, width});
    add_affine(layer + "mlp.fc2", {width, kTinyShape.hidden});
    for (const char* number : {"1", "2"}) {
      add_affine(layer + "norm" + number, {width});
      add(layer + "layer_scale" + number + ".lambda1", {width});
    }
  }
  const std::string text = header.dump();
  const std::uint64_t length = text.size();
  return std::string(bytes_of(std::span(&length, 1))) + text + data;
}

}  // namespace svmtool::test
