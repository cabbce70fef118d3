#include "features/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "base/hash.hpp"
#include "base/indices.hpp"
#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "data/labels.hpp"
#include "data/readers/readers.hpp"
#include "data/targets.hpp"
#include "features/feature_space.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {

const char* Features::noun() const {
  if (has_regions()) return space.extractor->tile == 1 ? "pixel" : "tile";
  return space.extractor ? "image" : "sample";
}

Features Features::subset(std::span<const std::size_t> rows) const {
  const auto is_there = [&](std::size_t row) { return row < std::min(samples.size(), vectors.rows()); };
  if (!std::ranges::all_of(rows, is_there)) throw UsageError("a row of the subset is not in the features");
  return {.space = space,
          .samples = select(samples, rows),
          .vectors = select_vectors(vectors, rows),
          .source = source,
          .target_column = target_column};
}

void Features::validate() const {
  if (vectors.rows() != samples.size() || vectors.cols() != space.dimensions()) {
    throw UsageError(fmt::format("{} x {} values do not suit {} of {}", vectors.rows(), vectors.cols(),
                                 count_of(samples.size(), "sample"), count_of(space.dimensions(), "feature")));
  }
  if (vectors.cols() == 0 || vectors.cols() > kMaxDimensions) {
    throw UsageError(fmt::format("a sample must have from 1 to {} features, not {}", kMaxDimensions, vectors.cols()));
  }
  if (vectors.is_sparse() && space.blocks.size() > 1) throw UsageError("sparse features must be a single block");
  const auto fits = [](float value) { return std::abs(value) <= 2 * kMaxFeatureMagnitude; };
  if (std::ranges::all_of(vectors.values(), fits)) return;
  for (std::size_t i = 0; i < vectors.rows(); ++i) {
    VectorsView(vectors).for_each(i, [&](std::size_t j, float value) {
      if (!fits(value)) throw Error(fmt::format("row {}, column {}: {}", i + 1, j + 1, *feature_value_fault(value)));
    });
  }
}

void keep_rows(Features& data, std::span<const std::size_t> rows) {
  if (data.vectors.is_sparse()) data.vectors = select_vectors(data.vectors, rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] == i) continue;
    data.samples[i] = std::move(data.samples[rows[i]]);
    if (!data.vectors.is_sparse()) std::ranges::copy(data.vectors.row(rows[i]), data.vectors.row(i).begin());
  }
  data.samples.resize(rows.size());
  data.vectors.resize_rows(rows.size());
}

Indices latest_rows(std::span<Sample> samples, std::span<const std::string> keys, const Indices& sources) {
  struct Latest {
    std::size_t source = 0;
    std::string group;
  };
  std::map<std::string_view, Latest> images;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Latest& latest = images[keys[i]];
    latest.source = std::max(latest.source, sources[i]);
    if (!samples[i].group.empty()) latest.group = samples[i].group;
  }
  Indices rows;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Latest& latest = images.at(keys[i]);
    if (sources[i] == latest.source) rows.push_back(i);
    if (samples[i].group.empty()) samples[i].group = latest.group;
  }
  return rows;
}

std::vector<std::string> content_keys(std::span<const Sample> samples) {
  std::vector<std::string> keys(samples.size());
  std::ranges::transform(samples, keys.begin(), [](const Sample& sample) { return std::to_string(sample.content); });
  return keys;
}

void identify_table_rows(Features& data) {
  // The hash is of the dense values without their last zeros, which libsvm text leaves out.
  std::vector<float> dense(data.vectors.cols());
  const VectorsView vectors = data.vectors;
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    std::size_t end = 0;
    vectors.for_each(i, [&](std::size_t j, float value) {
      dense[j] = value;
      if (value != 0) end = j + 1;
    });
    data.samples[i].content = hash_bytes(bytes_of(std::span<const float>(dense).first(end)));
    if (data.samples[i].row == 0) data.samples[i].row = i + 1;
    vectors.for_each(i, [&](std::size_t j, float /*value*/) { dense[j] = 0; });
  }
}

std::uint64_t data_hash(const Features& data) {
  Hasher hasher;
  hasher.add(bytes_of(data.vectors.values()));
  hasher.add(bytes_of(data.vectors.columns()));
  for (const Sample& sample : data.samples) hasher.add(target_text(sample.target) + '\0' + sample.group + '\0');
  return hasher.value();
}

DataSize size_of(const Features& data) {
  return {data.samples.size(), data.vectors.cols(), count_classes(data.samples), data.vectors.bytes()};
}

std::string column_name(const FeatureSpace& space, std::size_t column) {
  return space.columns.empty() ? std::to_string(column + space.first_index.value_or(1))
                               : in_quotes(space.columns[column]);
}

std::string largest_cell(const Features& data) {
  std::size_t row = 0;
  std::size_t column = 0;
  float largest = 0;
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    VectorsView(data.vectors).for_each(i, [&](std::size_t j, float value) {
      if (std::abs(value) > std::abs(largest)) std::tie(row, column, largest) = std::tuple(i, j, value);
    });
  }
  return fmt::format("{}, column {} holds {:g}", printable(data.samples[row].name()), column_name(data.space, column),
                     largest);
}

Features table_features(std::vector<Sample> samples, Vectors vectors) {
  Features data{table_space(vectors.cols()), std::move(samples), std::move(vectors)};
  data.validate();
  identify_table_rows(data);
  return data;
}

}  // namespace svmtool
