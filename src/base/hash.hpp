#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

struct XXH3_state_s;

namespace svmtool {

template <class T>
std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// XXH3, 64 bits. It detects accidents, and is no defence against forgery.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// The hash of several pieces, equal to `hash_bytes` of their concatenation.
class Hasher {
 public:
  Hasher();
  void add(std::string_view bytes);
  [[nodiscard]] std::uint64_t value() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

}  // namespace svmtool
