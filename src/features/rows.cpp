#include "features/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "data/readers/readers.hpp"
#include "features/feature_space.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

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
  if (samples.size() != vectors.rows() || vectors.cols() == 0 || vectors.cols() > kMaxDimensions) {
    throw UsageError(fmt::format("{} x {} features do not suit {}: each needs a row of 1 to {} values", vectors.rows(),
                                 vectors.cols(), count_of(samples.size(), "sample"), kMaxDimensions));
  }
  for (std::size_t i = 0; i < vectors.values().size(); ++i) {
    if (const auto fault = feature_value_fault(vectors.values()[i])) {
      throw Error(fmt::format("row {}, column {}: {}", i / vectors.cols() + 1, i % vectors.cols() + 1, *fault));
    }
  }
  Features data{table_space(vectors.cols()), std::move(samples), std::move(vectors)};
  identify_table_rows(data);
  return data;
}

}  // namespace svmtool
