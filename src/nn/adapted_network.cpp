#include "nn/adapted_network.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "nn/pooling.hpp"

namespace svmtool {
namespace {

/// An output's unit is the root mean square of its weights times this factor, which makes it about 1 in DINOv2.
constexpr double kUnitsPerWeight = 64;

/// Attention reads and writes whole vectors from the start of any head, so rows have one to spare. That also keeps
/// them from lying a power of two apart, where they would compete for the same lines of the cache.
Matrix<float> token_rows(std::size_t count, std::size_t width) { return {count, aligned(width) + kRowAlignment}; }

void multiply_rows(MatrixView<const float> rows, std::span<const float> factors, MatrixView<float> out) {
  for (std::size_t i = 0; i < rows.rows; ++i)
    std::ranges::transform(factors, rows.row(i), &out(i, 0), std::multiplies());
}

}  // namespace

AdaptedNetwork::AdaptedNetwork(const Transformer& frozen) : frozen_(frozen), arithmetic_(frozen.arithmetic_) {
  const std::vector<AdapterPlace> places = adapter_places(frozen.shape_);
  maps_.resize(places.size());
  parallel_for(maps_.size(), [&](std::size_t m) {
    Map& map = maps_[m] = {&frozen.layers_[m / kLayerMaps].maps[m % kLayerMaps], places[m]};
    const Matrix<float> weights = map.frozen->weights();
    Matrix<float> transpose(weights.cols(), weights.rows());
    for (std::size_t j = 0; j < weights.rows(); ++j) {
      const std::span<const float> row = weights.row(j);
      const double square =
          std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / static_cast<double>(row.size());
      const float unit = map.units.emplace_back(std::max(1e-12, kUnitsPerWeight * std::sqrt(square)));
      for (std::size_t k = 0; k < row.size(); ++k) transpose(k, j) = row[k] / unit;
    }
    map.transpose = {arithmetic_, transpose.values(), std::vector<float>(transpose.rows()), map.frozen->precision()};
  });
}

std::vector<float> AdaptedNetwork::initial_parameters(std::uint64_t seed) const {
  std::vector<float> parameters(maps_.back().place.end());
  Random random(seed);
  for (const Map& map : maps_) {
    const MatrixView<float> down = map.place.down(std::span(parameters));
    const double reach = 1 / std::sqrt(static_cast<double>(down.cols));
    for (std::size_t r = 0; r < down.rows; ++r) {
      for (float& value : down.row(r)) value = static_cast<float>(reach * (2 * random.uniform() - 1));
    }
  }
  return parameters;
}

void AdaptedNetwork::set(std::span<const float> parameters) {
  adapters_.assign(parameters.begin(), parameters.end());
  parallel_for(maps_.size(), [&](std::size_t m) {
    Map& map = maps_[m];
    map.down_transposed = transposed(map.place.down(parameters));
    map.up_transposed = transposed(map.place.up(parameters));
    multiply_rows(map.place.up(parameters), map.units, map.place.up(std::span(adapters_)));
  });
}

AdaptedNetwork::Tape AdaptedNetwork::make_tape() const {
  const std::size_t count = frozen_.square_start_.rows();
  const Matrix<float> tokens(count, aligned(frozen_.shape_.width));
  const Matrix<float> narrow = token_rows(count, frozen_.shape_.width);
  const Matrix<float> triple = token_rows(count, 3 * frozen_.shape_.width);
  const Matrix<float> wide = token_rows(count, frozen_.shape_.hidden);
  const Matrix<float> code(count, kAdapterRank);
  const Tape::Layer layer{tokens, tokens, triple, wide, {narrow, narrow, narrow, wide}, {code, code, code, code}};
  return {std::vector(frozen_.layers_.size(), layer), tokens, tokens, narrow, triple, wide};
}

std::size_t AdaptedNetwork::tape_bytes(const NetworkSettings& settings) {
  const NetworkShape& shape = settings.shape;
  const std::size_t count = settings.grid_area() + 1 + shape.registers;
  const std::size_t in_layer = 8 * shape.width + 2 * shape.hidden + 10 * kRowAlignment;
  return sizeof(float) * count * ((shape.layers + 2) * in_layer + 4 * count);
}

std::vector<float> AdaptedNetwork::forward(const cv::Mat& pixels, Tape& tape) const {
  std::vector<float> features(kPooledBlocks * frozen_.shape_.width);
  Matrix<float>& tokens = tape.tokens = frozen_.embed(pixels, frozen_.square_);
  for (std::size_t l = 0, stage = 0; l < tape.layers.size(); ++l) {
    Tape::Layer& kept = tape.layers[l];
    kept.before_attention = tokens;
    frozen_.normalise(frozen_.layers_[l].norm1, tokens, kept.inputs[QueryKeyValue].view());
    apply(l, QueryKeyValue, tape, kept.query_key_value, Epilogue::Store);
    frozen_.attend(kept.query_key_value, 0, kept.inputs[AttentionOutput].view());
    apply(l, AttentionOutput, tape, tokens, Epilogue::Accumulate);

    kept.before_perceptron = tokens;
    frozen_.normalise(frozen_.layers_[l].norm2, tokens, kept.inputs[Expand].view());
    apply(l, Expand, tape, kept.inputs[Contract], Epilogue::Store);
    arithmetic_.gelu_with_slopes(kept.inputs[Contract].values(), kept.gelu_slopes.values().data());
    apply(l, Contract, tape, tokens, Epilogue::Accumulate);

    for (; stage < Transformer::kStages && frozen_.layers_up_to(stage) == l + 1; ++stage)
      pool(stage, frozen_.output(tokens, tape.grad_narrow.view()), features);
  }
  return features;
}

void AdaptedNetwork::backward(std::span<const float> grad_features, Tape& tape,
                              std::span<float> grad_parameters) const {
  std::ranges::fill(tape.grad_tokens.values(), 0);
  for (std::size_t l = tape.layers.size(), stages = Transformer::kStages; l-- > 0;) {
    for (; stages > 0 && frozen_.layers_up_to(stages - 1) == l + 1; --stages) {
      unpool(stages - 1, grad_features, frozen_.square_.area(), tape.grad_narrow.view());
      normalise_backwards(frozen_.last_norm_,
                          l + 1 < tape.layers.size() ? tape.layers[l + 1].before_attention : tape.tokens, tape);
    }
    const Tape::Layer& kept = tape.layers[l];
    apply_backwards(l, Contract, tape, tape.grad_tokens, tape.grad_wide, grad_parameters);
    std::ranges::transform(tape.grad_wide.values(), kept.gelu_slopes.values(), tape.grad_wide.values().begin(),
                           std::multiplies());
    apply_backwards(l, Expand, tape, tape.grad_wide, tape.grad_narrow, grad_parameters);
    normalise_backwards(frozen_.layers_[l].norm2, kept.before_perceptron, tape);

    apply_backwards(l, AttentionOutput, tape, tape.grad_tokens, tape.grad_narrow, grad_parameters);
    attend_backwards(kept.query_key_value, tape);
    apply_backwards(l, QueryKeyValue, tape, tape.grad_query_key_value, tape.grad_narrow, grad_parameters);
    normalise_backwards(frozen_.layers_[l].norm1, kept.before_attention, tape);
  }
}

/// out = input W' + (input down') up
void AdaptedNetwork::apply(std::size_t layer, LayerMap which, Tape& tape, Matrix<float>& out,
                           Epilogue::Step step) const {
  const Map& own = map(layer, which);
  const Matrix<float>& input = tape.layers[layer].inputs[which];
  Matrix<float>& code = tape.layers[layer].codes[which];
  multiply(arithmetic_, input, own.down_transposed, {code.view()});
  own.frozen->apply(input, out.view(), step);
  multiply(arithmetic_, code, own.place.up(std::span(adapters_)), {.out = out.view(), .step = Epilogue::Accumulate});
}

/// With G for the gradient of the output, times the units:
///   d code = G up',   d up = code' G,   d down = (d code)' input,   d input = G (W / units) + (d code) down.
void AdaptedNetwork::apply_backwards(std::size_t layer, LayerMap which, const Tape& tape,
                                     const Matrix<float>& grad_output, Matrix<float>& grad_input,
                                     std::span<float> grad_parameters) const {
  const Map& own = map(layer, which);
  const Tape::Layer& kept = tape.layers[layer];
  Matrix<float> scaled = token_rows(grad_output.rows(), own.place.outputs);
  multiply_rows(grad_output, own.units, scaled.view());
  Matrix<float> grad_code(scaled.rows(), kAdapterRank);
  multiply(arithmetic_, scaled, own.up_transposed, {grad_code.view()});
  multiply(arithmetic_, transposed(kept.codes[which]), scaled.view().col_range(0, own.place.outputs),
           {own.place.up(grad_parameters)});
  multiply(arithmetic_, transposed(grad_code), kept.inputs[which].view().col_range(0, own.place.inputs),
           {own.place.down(grad_parameters)});
  own.transpose.apply(scaled, grad_input.view());
  multiply(arithmetic_, grad_code, own.place.down(std::span(adapters_)),
           {.out = grad_input.view(), .step = Epilogue::Accumulate});
}

/// Takes the gradient in `tape.grad_narrow` back through the layer norm of `tokens`, and adds it to `grad_tokens`.
void AdaptedNetwork::normalise_backwards(const Transformer::Norm& norm, const Matrix<float>& tokens, Tape& tape) const {
  arithmetic_.normalise_backwards(tokens.view().col_range(0, frozen_.shape_.width), norm.gain.data(),
                                  static_cast<float>(frozen_.shape_.epsilon), tape.grad_narrow,
                                  tape.grad_tokens.view());
}

/// For each head, with P = softmax(S), S = Q K' / sqrt(d), and G for the gradient of P V in `tape.grad_narrow`:
///   dV = P' G,   dP = G V',   dQ = dS K / sqrt(d),   dK = dS' Q / sqrt(d).
/// P is computed again, which costs less than keeping it.
void AdaptedNetwork::attend_backwards(const Matrix<float>& query_key_value, Tape& tape) const {
  const std::size_t count = query_key_value.rows();
  const std::size_t width = frozen_.shape_.width;
  const std::size_t depth = width / frozen_.shape_.heads;
  const float scale = 1 / std::sqrt(static_cast<float>(depth));
  Matrix<float> scores(2 * count, aligned(count));
  const MatrixView<float> weights = scores.view().row_range(0, count).col_range(0, count);
  const MatrixView<float> grad_scores = scores.view().row_range(count, count).col_range(0, count);
  Matrix<float> part(count, aligned(depth));  // A product writes whole vectors, and so past the end of a head.
  const auto store_product = [&](MatrixView<const float> rows, MatrixView<const float> columns, std::size_t left) {
    multiply(arithmetic_, rows, columns, {part.view()});
    for (std::size_t t = 0; t < count; ++t) std::copy_n(&part(t, 0), depth, &tape.grad_query_key_value(t, left));
  };
  for (std::size_t left = 0; left < width; left += depth) {
    const MatrixView<const float> queries = query_key_value.view().col_range(left, depth);
    const MatrixView<const float> keys = query_key_value.view().col_range(width + left, depth);
    const MatrixView<const float> values = query_key_value.view().col_range(2 * width + left, depth);
    const MatrixView<const float> grad_head = tape.grad_narrow.view().col_range(left, depth);
    multiply(arithmetic_, queries, transposed(keys), {weights});
    arithmetic_.softmax(weights, scale);
    multiply(arithmetic_, grad_head, transposed(values), {grad_scores});
    arithmetic_.softmax_backwards(weights, scale, grad_scores);
    store_product(grad_scores, keys, left);
    store_product(transposed(grad_scores), queries, width + left);
    store_product(transposed(weights), grad_head, 2 * width + left);
  }
}

}  // namespace svmtool
