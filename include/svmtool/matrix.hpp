#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "svmtool/error.hpp"

namespace svmtool {

namespace detail {

/// Asks for large pages wherever `block` covers one. Touching them for the first time is ten times as fast.
SVMTOOL_API void prefer_large_pages(void* block, std::size_t bytes);

/// Starts every allocation on a cache line, so that vector loads do not straddle two. It aligns by hand, because glibc
/// before 2.38 seldom reuses freed aligned blocks, and a solver's memory would creep up by hundreds of megabytes.
template <class T>
struct CacheAligned {
  using value_type = T;
  static constexpr std::size_t kAlignment = 64;

  CacheAligned() = default;
  template <class U>
  explicit CacheAligned(const CacheAligned<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    auto* block = static_cast<unsigned char*>(::operator new(count * sizeof(T) + kAlignment));
    prefer_large_pages(block, count * sizeof(T));
    const std::size_t gap = kAlignment - reinterpret_cast<std::uintptr_t>(block) % kAlignment;
    block[gap - 1] = static_cast<unsigned char>(gap);
    return reinterpret_cast<T*>(block + gap);
  }
  void deallocate(T* pointer, std::size_t /*count*/) {
    auto* start = reinterpret_cast<unsigned char*>(pointer);
    ::operator delete(start - start[-1]);
  }
  bool operator==(const CacheAligned&) const = default;
};

}  // namespace detail

template <class T>
using AlignedVector = std::vector<T, detail::CacheAligned<T>>;

/// A window on a matrix, which only the library itself uses.
template <class T>
struct MatrixView;

/// A dense row-major matrix, initially zero.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t cols) : rows_(rows), cols_(cols), values_(rows * cols) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }

  [[nodiscard]] std::span<T> values() { return values_; }
  [[nodiscard]] std::span<const T> values() const { return values_; }
  [[nodiscard]] std::span<T> row(std::size_t i) { return values().subspan(i * cols_, cols_); }
  [[nodiscard]] std::span<const T> row(std::size_t i) const { return values().subspan(i * cols_, cols_); }
  T& operator()(std::size_t i, std::size_t j) { return values_[i * cols_ + j]; }
  const T& operator()(std::size_t i, std::size_t j) const { return values_[i * cols_ + j]; }

  [[nodiscard]] MatrixView<T> view() { return {values_.data(), rows_, cols_, cols_}; }
  [[nodiscard]] MatrixView<const T> view() const { return {values_.data(), rows_, cols_, cols_}; }
  operator MatrixView<const T>() const { return view(); }

  /// Drops rows from the end, or adds rows of zeros.
  void resize_rows(std::size_t rows) {
    rows_ = rows;
    values_.resize(rows * cols_);
  }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  AlignedVector<T> values_;
};

/// Positions of samples, or of a matrix's rows.
using Indices = std::vector<std::size_t>;

}  // namespace svmtool
