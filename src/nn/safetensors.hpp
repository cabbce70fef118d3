#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/matrix.hpp"

namespace svmtool {

/// The tensors of a .safetensors file: a u64, a JSON header of that length, and raw values. Nothing in it is trusted.
class Safetensors {
 public:
  /// `bytes` must outlive this object. Errors leave out the file's name.
  explicit Safetensors(std::string_view bytes);

  [[nodiscard]] bool has(const std::string& name) const { return tensors_.contains(name); }
  /// The size of all tensors together.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Throws unless the tensor has just that shape, and finite values of 16 or 32 bits.
  [[nodiscard]] std::vector<float> read(const std::string& name, const Indices& shape) const;

 private:
  struct Tensor {
    std::string type;
    Indices shape;
    std::string_view bytes;
  };

  std::map<std::string, Tensor> tensors_;
  std::size_t bytes_ = 0;
};

}  // namespace svmtool
