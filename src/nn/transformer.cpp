#include "nn/transformer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <string>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// Row i has the weights by which `from` values make the i-th of `to`, as PyTorch's bicubic interpolation does it.
Matrix<double> bicubic_taps(std::size_t from, std::size_t to, bool antialias) {
  const double a = antialias ? -0.5 : -0.75;
  const auto cubic = [a](double x) {
    return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : x < 2 ? a * (((x - 5) * x + 8) * x - 4) : 0;
  };
  const double ratio = share(from, to);
  const double stretch = antialias ? std::max(ratio, 1.0) : 1;
  const auto last = static_cast<int>(from) - 1;
  const int margin = antialias ? 0 : 2;  // Taps beyond the ends are dropped, or else repeat them.
  Matrix<double> taps(to, from);
  for (std::size_t i = 0; i < to; ++i) {
    const double centre = (static_cast<double>(i) + 0.5) * ratio - 0.5;
    for (int k = -margin; k <= last + margin; ++k)
      taps(i, std::clamp(k, 0, last)) += cubic(std::abs(k - centre) / stretch);
    const double sum = std::accumulate(taps.row(i).begin(), taps.row(i).end(), 0.0);
    for (double& tap : taps.row(i)) tap /= sum;
  }
  return taps;
}

}  // namespace

cv::Mat scaled_to(cv::Mat pixels, cv::Size wanted) {
  for (const bool shrinking : {true, false}) {
    const cv::Size size =
        shrinking ? cv::Size(std::min(pixels.cols, wanted.width), std::min(pixels.rows, wanted.height)) : wanted;
    if (size == pixels.size()) continue;
    cv::Mat scaled;
    cv::resize(pixels, scaled, size, 0, 0, shrinking ? cv::INTER_AREA : cv::INTER_CUBIC);
    pixels = scaled;
  }
  return pixels;
}

/// Turns tensors, under the names that transformers gives them, into layers.
class Transformer::Loader {
 public:
  Loader(const NetworkSettings& settings, const Safetensors& file, const Arithmetic& arithmetic)
      : settings_(settings), file_(file), arithmetic_(arithmetic) {
    // A network that was saved with a classifier on top has one of these prefixes.
    for (const std::string prefix : {"dinov2.", "dinov2_with_registers."}) {
      if (file.has(prefix + "embeddings.cls_token")) prefix_ = prefix;
    }

    if (file.has(fmt::format("{}encoder.layer.{}.norm1.weight", prefix_, shape_.layers))) {
      throw Error(fmt::format("the weights have more layers than the {} of config.json", shape_.layers));
    }
  }

  [[nodiscard]] Norm norm(const std::string& name) const {
    Norm norm{read(name + ".weight", {shape_.width}), read(name + ".bias", {shape_.width})};
    norm.gain.resize(aligned(shape_.width));
    norm.shift.resize(aligned(shape_.width));
    return norm;
  }

  /// The projection stays in float, since the pixels' finest differences count.
  [[nodiscard]] Linear patch_projection() const {
    const std::string name = "embeddings.patch_embeddings.projection";
    return {arithmetic_, read(name + ".weight", {shape_.width, 3, shape_.patch, shape_.patch}),
            read(name + ".bias", {shape_.width}), Precision::Float};
  }

  [[nodiscard]] std::vector<float> positions() const {
    return read("embeddings.position_embeddings", {1, 1 + shape_.positions * shape_.positions, shape_.width});
  }

  [[nodiscard]] Matrix<float> leading_tokens(std::span<const float> positions) const {
    const std::size_t width = shape_.width;
    Matrix<float> tokens(1 + shape_.registers, aligned(width));
    std::ranges::transform(read("embeddings.cls_token", {1, 1, width}), positions, tokens.row(0).begin(), std::plus());
    if (shape_.registers > 0 || file_.has(prefix_ + "embeddings.register_tokens")) {
      const std::vector<float> registers = read("embeddings.register_tokens", {1, shape_.registers, width});
      for (std::size_t r = 0; r < shape_.registers; ++r)
        std::copy_n(&registers[r * width], width, tokens.row(1 + r).begin());
    }
    return tokens;
  }

  [[nodiscard]] Layer layer(std::size_t number, WeightBlock& block) const {
    const std::string name = fmt::format("encoder.layer.{}.", number);
    const std::size_t width = shape_.width;
    Affine joined;
    joined.weights.reserve(3 * width * width);
    for (const char* part : {"query", "key", "value"}) {
      const std::string tensor = name + "attention.attention." + part;
      const std::vector<float> own = read(tensor + ".weight", {width, width});
      const std::vector<float> own_bias =
          file_.has(prefix_ + tensor + ".bias") ? read(tensor + ".bias", {width}) : std::vector<float>(width);
      joined.weights.insert(joined.weights.end(), own.begin(), own.end());
      joined.bias.insert(joined.bias.end(), own_bias.begin(), own_bias.end());
    }
    Layer layer{norm(name + "norm1"), norm(name + "norm2"), {}};
    const auto add = [&](LayerMap which, Affine map) {
      if (settings_.adapters)
        merge_adapter(arithmetic_, places_[number * kLayerMaps + which], *settings_.adapters, map.weights);
      layer.maps[which] = {arithmetic_, map.weights, map.bias, settings_.precision, &block};
    };
    add(QueryKeyValue, std::move(joined));
    add(AttentionOutput, scaled(name + "attention.output.dense", width, name + "layer_scale1.lambda1"));
    add(Expand, {read(name + "mlp.fc1.weight", {shape_.hidden, width}), read(name + "mlp.fc1.bias", {shape_.hidden})});
    add(Contract, scaled(name + "mlp.fc2", shape_.hidden, name + "layer_scale2.lambda1"));
    return layer;
  }

 private:
  struct Affine {
    std::vector<float> weights;
    std::vector<float> bias;
  };

  [[nodiscard]] std::vector<float> read(const std::string& name, const Indices& shape) const {
    return file_.read(prefix_ + name, shape);
  }

  /// A linear map, with the LayerScale factors that follow it folded into its weights and bias.
  [[nodiscard]] Affine scaled(const std::string& name, std::size_t inputs, const std::string& factors_name) const {
    std::vector<float> weights = read(name + ".weight", {shape_.width, inputs});
    std::vector<float> bias = read(name + ".bias", {shape_.width});
    const std::vector<float> factors = read(factors_name, {shape_.width});
    for (std::size_t j = 0; j < shape_.width; ++j) {
      const float factor = factors[j];
      bias[j] *= factor;
      // A damaged file must not make infinities, which cannot be quantised.
      for (float& weight : std::span(weights).subspan(j * inputs, inputs))
        weight = std::min(std::max(weight * factor, -1e30F), 1e30F);
    }
    return {std::move(weights), std::move(bias)};
  }

  const NetworkSettings& settings_;
  const NetworkShape& shape_ = settings_.shape;
  std::vector<AdapterPlace> places_ = adapter_places(shape_);
  const Safetensors& file_;
  const Arithmetic& arithmetic_;
  std::string prefix_;
};

Transformer::Transformer(const NetworkSettings& settings, const Safetensors& file)
    : shape_(settings.shape), arithmetic_(best_arithmetic()) {
  validate(settings);
  const Loader loader(settings, file, arithmetic_);
  patch_projection_ = loader.patch_projection();
  positions_ = loader.positions();
  leading_ = loader.leading_tokens(positions_);
  square_.width = square_.height = static_cast<int>(settings.grid_side());
  square_start_ = start(square_);
  last_norm_ = loader.norm("layernorm");
  layers_.resize(shape_.layers);
  WeightBlock block(std::min(shape_.weight_count(), file.bytes()));
  parallel_for(layers_.size(), [&](std::size_t number) { layers_[number] = loader.layer(number, block); });
}

/// Only attention looks beyond a token's own row, so threads meet twice in a layer.
void Transformer::forward(const cv::Mat& pixels, cv::Size grid, std::size_t stages, std::size_t threads,
                          const StageReceiver& receive) const {
  Matrix<float> tokens = embed(pixels, grid);
  const std::size_t count = tokens.rows();
  const std::size_t each = (count + threads - 1) / threads;
  // Attention reads and writes whole vectors from the start of any head, so the rows have one vector to spare.
  Matrix<float> narrow(count, aligned(shape_.width) + kRowAlignment);
  Matrix<float> query_key_value(count, aligned(3 * shape_.width) + kRowAlignment);
  Matrix<float> wide(count, aligned(shape_.hidden) + kRowAlignment);

  for (std::size_t done = 1, stage = 0; stage < stages; ++done) {
    const Layer& layer = layers_[done - 1];
    parallel_chunks(count, each, [&](std::size_t first, std::size_t size) {
      const auto own = [&](Matrix<float>& all) { return all.view().row_range(first, size); };
      normalise(layer.norm1, own(tokens), own(narrow));
      layer.maps[QueryKeyValue].apply(own(narrow), own(query_key_value));
    });
    parallel_chunks(count, each, [&](std::size_t first, std::size_t size) {
      const auto own = [&](Matrix<float>& all) { return all.view().row_range(first, size); };
      attend(query_key_value, first, own(narrow));
      layer.maps[AttentionOutput].apply(own(narrow), own(tokens), Epilogue::Accumulate);
      normalise(layer.norm2, own(tokens), own(narrow));
      layer.maps[Expand].apply(own(narrow), own(wide), Epilogue::Gelu);
      layer.maps[Contract].apply(own(wide), own(tokens), Epilogue::Accumulate);
    });
    for (; stage < stages && layers_up_to(stage) == done; ++stage) receive(stage, output(tokens, narrow.view()));
  }
}

PatchGrid Transformer::output(const Matrix<float>& tokens, MatrixView<float> buffer) const {
  normalise(last_norm_, tokens, buffer);
  const MatrixView<const float> normed = buffer.col_range(0, shape_.width);
  return {normed.row(0), normed.row_range(leading_.rows(), tokens.rows() - leading_.rows())};
}

/// The tokens before the pixels are added: the leading ones, then the positions, resampled to `grid`.
Matrix<float> Transformer::start(cv::Size grid) const {
  const std::size_t width = shape_.width;
  const std::size_t stored = shape_.positions;
  const Matrix<double> down = bicubic_taps(stored, grid.height, shape_.antialias);
  const Matrix<double> across = bicubic_taps(stored, grid.width, shape_.antialias);
  Matrix<float> tokens = leading_;
  tokens.resize_rows(leading_.rows() + grid.area());
  for (std::size_t to = 0; to < down.rows() * across.rows(); ++to) {
    float* token = &tokens(leading_.rows() + to, 0);
    for (std::size_t y = 0; y < stored; ++y) {
      const double row_weight = down(to / across.rows(), y);
      for (std::size_t x = 0; row_weight != 0 && x < stored; ++x) {
        const auto weight = static_cast<float>(row_weight * across(to % across.rows(), x));
        if (weight == 0) continue;
        const float* position = &positions_[(1 + y * stored + x) * width];
        for (std::size_t j = 0; j < width; ++j) token[j] += weight * position[j];
      }
    }
  }
  return tokens;
}

Matrix<float> Transformer::embed(const cv::Mat& pixels, cv::Size grid) const {
  const std::size_t patch = shape_.patch;
  const cv::Mat scaled = scaled_to(pixels, grid * static_cast<int>(patch));
  const std::size_t across = grid.width;
  Matrix<float> patches(grid.area(), 3 * patch * patch);
  for (std::size_t p = 0; p < patches.rows(); ++p) {
    float* out = patches.row(p).data();
    for (int channel = 0; channel < 3; ++channel) {
      const auto deviation = static_cast<float>(shape_.standardisation.deviations[channel]);
      const float gain = 1 / (255 * deviation);
      const float offset = -static_cast<float>(shape_.standardisation.means[channel]) / deviation;
      for (std::size_t y = 0; y < patch; ++y) {
        const cv::Vec3b* row = scaled.ptr<cv::Vec3b>(static_cast<int>(p / across * patch + y)) + p % across * patch;
        for (std::size_t x = 0; x < patch; ++x) *out++ = gain * static_cast<float>(row[x][2 - channel]) + offset;
      }
    }
  }
  Matrix<float> tokens = grid == square_ ? square_start_ : start(grid);
  patch_projection_.apply(patches, tokens.view().row_range(leading_.rows(), patches.rows()), Epilogue::Accumulate);
  return tokens;
}

void Transformer::normalise(const Norm& norm, MatrixView<const float> tokens, MatrixView<float> out) const {
  arithmetic_.normalise(tokens.col_range(0, shape_.width), norm.gain.data(), norm.shift.data(),
                        static_cast<float>(shape_.epsilon), out);
}

/// softmax(Q K' / sqrt(d)) V for each head, in float, for the queries from `first` on, a band at a time. A head may
/// write past its own columns; the next one then writes over that, and the last writes zeros.
void Transformer::attend(MatrixView<const float> query_key_value, std::size_t first, MatrixView<float> out) const {
  constexpr std::size_t kBand = 48;
  const std::size_t count = query_key_value.rows;
  const std::size_t width = shape_.width;
  const std::size_t depth = width / shape_.heads;
  AlignedVector<float> storage;
  Matrix<float> scores(kBand, aligned(count));
  for (std::size_t left = 0; left < width; left += depth) {
    const Panels<float> keys =
        pack_transposed(query_key_value.col_range(width + left, depth), arithmetic_.panel, storage);
    for (std::size_t top = 0; top < out.rows; top += kBand) {
      const MatrixView<float> band = scores.view().row_range(0, std::min(kBand, out.rows - top)).col_range(0, count);
      arithmetic_.multiply(query_key_value.row_range(first + top, band.rows).col_range(left, depth), keys, {band});
      arithmetic_.softmax(band, 1 / std::sqrt(static_cast<float>(depth)));
      multiply(arithmetic_, band, query_key_value.col_range(2 * width + left, depth),
               {out.row_range(top, band.rows).col_range(left, depth)});
    }
  }
}

void require_no_overflow(std::span<const float> values, const NetworkSettings& network) {
  if (std::ranges::all_of(values, [](float value) { return std::abs(value) <= kMaxFeatureMagnitude; })) return;
  throw BrokenNetwork(printable(network.name) + ": the network's values overflow", "check its weights");
}

}  // namespace svmtool
