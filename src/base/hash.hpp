#pragma once

#include <nettle/sha2.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace svmtool {

template <class T>
std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// XXH3, 64 bits. It detects accidents, and is no defence against forgery.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// XXH3, 128 bits, in hexadecimal: enough that no two things ever share one by accident.
std::string wide_hash(std::string_view bytes);

/// SHA-256 of several pieces, for checksums that others publish and for hashes that must resist forgery.
class Sha256 {
 public:
  Sha256() { sha256_init(&state_); }

  Sha256& add(std::string_view bytes);
  /// The hash as raw bytes (`digest`) or in hexadecimal (`finish`). Both reset the state.
  std::string digest();
  std::string finish();

 private:
  sha256_ctx state_{};
};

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
