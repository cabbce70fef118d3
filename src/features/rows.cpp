#include "features/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/indices.hpp"
#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "data/readers/readers.hpp"
#include "features/feature_space.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

Features Features::subset(std::span<const std::size_t> rows) const {
  const auto is_there = [&](std::size_t row) { return row < std::min(samples.size(), vectors.rows()); };
  if (!std::ranges::all_of(rows, is_there)) throw UsageError("a row of the subset is not in the features");
  return {space, select(samples, rows), select_rows(vectors.view(), rows)};
}

void Features::validate() const {
  if (vectors.rows() != samples.size() || vectors.cols() != space.dimensions()) {
    throw UsageError(fmt::format("{} x {} values do not suit {} of {}", vectors.rows(), vectors.cols(),
                                 count_of(samples.size(), "sample"), count_of(space.dimensions(), "feature")));
  }
  if (vectors.cols() == 0 || vectors.cols() > kMaxDimensions) {
    throw UsageError(fmt::format("a sample must have from 1 to {} features, not {}", kMaxDimensions, vectors.cols()));
  }
  const std::span<const float> values = vectors.values();
  const auto bad =
      std::ranges::find_if_not(values, [](float value) { return std::abs(value) <= 2 * kMaxFeatureMagnitude; });
  if (bad == values.end()) return;
  const std::size_t at = bad - values.begin();
  throw Error(fmt::format("row {}, column {}: {}", at / vectors.cols() + 1, at % vectors.cols() + 1,
                          *feature_value_fault(*bad)));
}

void keep_rows(Features& data, std::span<const std::size_t> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] == i) continue;
    data.samples[i] = std::move(data.samples[rows[i]]);
    std::ranges::copy(data.vectors.row(rows[i]), data.vectors.row(i).begin());
  }
  data.samples.resize(rows.size());
  data.vectors.resize_rows(rows.size());
}

void identify_table_rows(Features& data) {
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    std::span<const float> values = data.vectors.row(i);
    // A sparse file may leave out trailing zeros.
    while (!values.empty() && values.back() == 0) values = values.first(values.size() - 1);
    data.samples[i].content = hash_bytes(bytes_of(values));
    data.samples[i].row = i + 1;
  }
}

std::uint64_t data_hash(const Features& data) {
  Hasher hasher;
  hasher.add(bytes_of(data.vectors.values()));
  for (const Sample& sample : data.samples) hasher.add(sample.label() + '\0' + sample.group + '\0');
  return hasher.value();
}

Features table_features(std::vector<Sample> samples, Matrix<float> vectors) {
  Features data{table_space(vectors.cols()), std::move(samples), std::move(vectors)};
  data.validate();
  identify_table_rows(data);
  return data;
}

}  // namespace svmtool
