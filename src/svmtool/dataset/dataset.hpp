#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "svmtool/base/matrix.hpp"
#include "svmtool/dataset/feature_space.hpp"

namespace svmtool {

struct Sample {
  std::string path;           ///< Empty for a row of a table that names no files.
  std::string label;          ///< Empty only in data to be predicted.
  std::string group;          ///< Samples of one group stay in one fold. Empty for none.
  std::uint64_t content = 0;  ///< A hash of the pixels, or of a table row's values.
  std::size_t row = 0;        ///< Its position in a table, from 1.

  /// Its path, or else its row.
  [[nodiscard]] std::string name() const { return path.empty() ? "row " + std::to_string(row) : path; }
  bool operator==(const Sample&) const = default;
};

/// A file that could not be used.
struct Skipped {
  std::string path;
  std::string reason;

  bool operator==(const Skipped&) const = default;
};

/// Images that were found and are not yet read.
struct ImageList {
  std::vector<Sample> samples;
  std::vector<Skipped> skipped;
};

/// Part `index` (from 1) of `count`.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;
  std::uint64_t listing = 0;  ///< A hash of the whole list that was divided.
};

/// Samples with their unweighted feature vectors.
struct Dataset {
  FeatureSpace space;
  std::vector<Sample> samples;
  Matrix<float> features;  ///< samples x dimensions
  std::vector<Skipped> skipped;
  std::optional<Shard> shard;

  /// "image" or "sample", for messages.
  [[nodiscard]] const char* noun() const { return space.extractor ? "image" : "sample"; }
};

/// Drops all but the samples at `rows`, which ascend.
void keep_rows(Dataset& data, std::span<const std::size_t> rows);

/// Numbers the samples of a table, and gives each the hash of its values.
void identify_table_rows(Dataset& data);

/// A hash of the features, labels and groups; not of the paths, so that it survives a move.
std::uint64_t data_hash(const Dataset& data);

/// Why `value` cannot be a feature, or nothing if it can.
std::optional<std::string> feature_value_fault(double value);

}  // namespace svmtool
