#include "svmtool/dataset/dataset.hpp"

#include <fmt/format.h>

#include <cmath>

#include "svmtool/base/hash.hpp"
#include "svmtool/base/limits.hpp"

namespace svmtool {

void keep_rows(Dataset& data, std::span<const std::size_t> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] == i) continue;
    data.samples[i] = std::move(data.samples[rows[i]]);
    std::ranges::copy(data.features.row(rows[i]), data.features.row(i).begin());
  }
  data.samples.resize(rows.size());
  data.features.resize_rows(rows.size());
}

void identify_table_rows(Dataset& data) {
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    std::span<const float> values = data.features.row(i);
    // A sparse file may leave out trailing zeros.
    while (!values.empty() && values.back() == 0) values = values.first(values.size() - 1);
    data.samples[i].content = hash_bytes(bytes_of(values));
    data.samples[i].row = i + 1;
  }
}

std::uint64_t data_hash(const Dataset& data) {
  Hasher hasher;
  hasher.add(bytes_of(data.features.values()));
  for (const Sample& sample : data.samples) hasher.add(sample.label + '\0' + sample.group + '\0');
  return hasher.value();
}

std::optional<std::string> feature_value_fault(double value) {
  if (std::abs(value) <= kMaxFeatureMagnitude) return std::nullopt;
  if (std::isnan(value)) return "the value is NaN (not a number)";
  if (std::isinf(value)) return "the value is infinite";
  return fmt::format("the value {} is beyond the limit of {:g}", value, kMaxFeatureMagnitude);
}

}  // namespace svmtool
