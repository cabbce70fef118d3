#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/files.hpp"

namespace svmtool {

/// An array in NumPy's .npy format: a vector or matrix of numbers, or a vector of strings.
class NpyReader {
 public:
  static bool recognises(const InputFile& file);

  /// Reads the header, and checks the shape against the size of the file.
  explicit NpyReader(const InputFile& file);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }

  /// Makes a vector one row. Otherwise it is read as one column.
  void lay_vector_flat() {
    if (std::exchange(is_vector_, false)) std::swap(rows_, cols_);
  }

  /// Calls `take(row, column, value)` for every element.
  void read_numbers(const std::function<void(std::size_t, std::size_t, double)>& take) const;

  /// Every element as text, whether it is a string or a number.
  [[nodiscard]] std::vector<std::string> read_texts() const;

 private:
  void parse_type(std::string_view type);
  void parse_shape(std::string_view shape);
  void for_each_element(const std::function<void(std::size_t, std::string_view)>& take) const;
  [[nodiscard]] double number(std::string_view element) const;
  [[nodiscard]] std::string text(std::string_view element) const;

  const InputFile& file_;
  std::size_t data_offset_ = 0;
  char kind_ = 0;  ///< NumPy's letter: f, i, u, b, S or U.
  std::size_t element_bytes_ = 0;
  bool big_endian_ = false;
  bool column_major_ = false;
  bool is_vector_ = false;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
};

/// What goes before the raw rows of a matrix of floats.
std::string npy_header(std::size_t rows, std::size_t cols);

}  // namespace svmtool
