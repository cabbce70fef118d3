#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "io/container.hpp"

// Arrays of floats in a model file.
namespace svmtool {

inline void put_floats(const std::string& name, std::span<const float> values, ContainerWriter& file) {
  file.put(name, std::vector(values.begin(), values.end()));
}

inline std::vector<float> read_floats(const std::string& name, std::size_t count, const ContainerReader& file) {
  std::vector<float> values = file.numbers<float>(name, count);
  file.require(std::ranges::all_of(values, [](float value) { return std::abs(value) <= kMaxFeatureMagnitude; }),
               "the array " + name + " is out of range");
  return values;
}

inline Matrix<float> read_matrix(const std::string& name, std::size_t rows, std::size_t cols,
                                 const ContainerReader& file) {
  const std::vector<float> values = read_floats(name, rows * cols, file);
  Matrix<float> matrix(rows, cols);
  std::ranges::copy(values, matrix.values().begin());
  return matrix;
}

}  // namespace svmtool
