#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/base/hash.hpp"
#include "svmtool/base/matrix.hpp"
#include "svmtool/io/input_file.hpp"
#include "svmtool/io/output_file.hpp"

// The frame of our own files, the same in every version:
//   8 bytes of magic | u64 header length | JSON header, with "version" | raw arrays | u64 XXH3 of all before it
namespace svmtool {

static_assert(std::endian::native == std::endian::little, "arrays are stored as they lie in memory");

struct ContainerKind {
  std::string_view magic;
  std::string_view name;  ///< For messages: "model".
  int version;            ///< The newest that this release writes and reads.

  [[nodiscard]] bool matches(const InputFile& file) const { return file.read_up_to(0, magic.size()) == magic; }
};

class ContainerWriter {
 public:
  ContainerWriter(const std::string& path, const ContainerKind& kind, nlohmann::json header);

  template <class Values>
  void put(const Values& values) {
    put_bytes(bytes_of(std::span<const typename Values::value_type>(values)));
  }
  /// Stores their lengths, then their bytes, so names need not be UTF-8.
  void put_strings(std::span<const std::string> strings);
  void commit();

 private:
  void put_bytes(std::string_view bytes);

  OutputFile file_;
  Hasher checksum_;
};

/// Reads the arrays back in the order in which they were put. It trusts no count: none makes it allocate more than
/// the file could fill.
class ContainerReader {
 public:
  /// Checks the magic, the version and the checksum, and parses the header into `header`.
  ContainerReader(const InputFile& file, const ContainerKind& kind, nlohmann::json& header);

  template <class T>
  std::vector<T> take(std::size_t count) {
    require_left(count, sizeof(T));
    std::vector<T> values(count);
    take_bytes({reinterpret_cast<char*>(values.data()), count * sizeof(T)});
    return values;
  }
  /// Every value is finite.
  Matrix<float> take_matrix(std::size_t rows, std::size_t cols);
  std::vector<double> take_finite(std::size_t count);
  std::vector<std::string> take_strings(std::size_t count);

  /// Throws unless every array has been taken.
  void finish() const;

  /// Header fields, checked for type and range.
  [[nodiscard]] std::size_t count(const nlohmann::json& field, std::size_t least, std::size_t most) const;
  [[nodiscard]] double positive(const nlohmann::json& field) const;

  void require(bool condition, std::string_view otherwise) const {
    if (!condition) damaged(otherwise);
  }
  [[noreturn]] void damaged(std::string_view detail) const;

 private:
  void parse_header(nlohmann::json& header);
  void verify_checksum() const;
  void require_left(std::size_t count, std::size_t size) const;
  void take_bytes(std::span<char> bytes);

  const InputFile& file_;
  ContainerKind kind_;
  std::size_t offset_ = 0;
  std::size_t end_ = 0;  ///< Where the checksum starts.
};

}  // namespace svmtool
