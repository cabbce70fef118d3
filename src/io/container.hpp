#pragma once

#include <array>
#include <bit>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "platform/files.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/output.hpp"
#include "svmtool/vectors.hpp"

// The layout of our own files, the same in every version:
//   8 bytes of magic | u64 header length | JSON header, with "version" | raw arrays | u64 XXH3 of all before it
// The header lists the arrays by name, so a new kind of content needs no new version. docs/formats.md lists them.
namespace svmtool {

static_assert(std::endian::native == std::endian::little, "arrays are stored as they lie in memory");

/// The newest format version: the one that is written.
constexpr std::size_t kFormatVersion = 2;

struct ContainerKind {
  std::string_view magic;
  std::string_view name;               ///< For messages.
  std::optional<OutputKind> output{};  ///< Unset for a file whose name we choose, which may replace any other.

  [[nodiscard]] bool matches(const InputFile& file) const { return file.read_up_to(0, magic.size()) == magic; }
};

constexpr ContainerKind kModelFile{"SVMTOOLM", "model", OutputKind::Model};
constexpr ContainerKind kFeatureFile{"SVMTOOLF", "feature file", OutputKind::Features};

/// The type of an array as the header spells it: "f32", "u64".
template <class T>
std::string array_type() {
  return (std::is_floating_point_v<T> ? "f" : "u") + std::to_string(8 * sizeof(T));
}

class ContainerWriter {
 public:
  /// Copies a vector of numbers.
  template <class T>
  void put(const std::string& name, const std::vector<T>& values) {
    add(name, array_type<T>(), {values.size()}, {copies_.emplace_back(bytes_of(std::span(values)))});
  }
  /// Copies rows of numbers.
  template <class T, std::size_t kLength>
  void put_rows(const std::string& name, const std::vector<std::array<T, kLength>>& rows) {
    add(name, array_type<T>(), {rows.size(), kLength}, {copies_.emplace_back(bytes_of(std::span(rows)))});
  }
  void put(const std::string& name, const std::vector<std::string>& texts);
  /// Dense vectors are one array. Sparse ones add NAME_sizes and NAME_columns. These two functions keep a view: the
  /// values or bytes must last until `write`.
  void put_vectors(const std::string& name, const Vectors& vectors);
  void put_bytes(const std::string& name, std::string_view bytes) { add(name, "u8", {bytes.size()}, {bytes}); }

  void write(const std::string& path, const ContainerKind& kind, nlohmann::json header) const;

 private:
  void add(const std::string& name, const std::string& type, const Indices& shape,
           const std::vector<std::string_view>& pieces);

  nlohmann::json directory_ = nlohmann::json::object();
  std::vector<std::string_view> pieces_;
  std::deque<std::string> copies_;
  std::size_t size_ = 0;
};

/// Where an array lies in its file. An array of version 1 may be in several pieces.
struct StoredArray {
  struct Piece {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  std::string type;
  std::vector<Piece> pieces;
};

/// Reads a file of any version as if it were of the newest. No count in the file can make the reader allocate more than
/// the file could fill.
class ContainerReader {
 public:
  /// Checks the magic, the version and the checksum.
  ContainerReader(const InputFile& file, const ContainerKind& kind);

  /// Returns `parse(header)`. A field that it does not find, or finds with another type, counts as damage.
  template <class Parse>
  auto with_header(const Parse& parse) const {
    try {
      return parse(header_);
    } catch (const nlohmann::json::exception&) {
      damaged("a field of its header is missing or of the wrong type");
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return arrays_.contains(name); }

  /// Each reader of an array throws unless the array is there, with that type and size.
  template <class T>
  [[nodiscard]] std::vector<T> numbers(const std::string& name, std::size_t count) const {
    require_size(length(name, array_type<T>()) / sizeof(T) == count, name);
    std::vector<T> values(count);
    read(name, {reinterpret_cast<char*>(values.data()), count * sizeof(T)});
    return values;
  }
  /// Reads all the rows that the array has. `Row` is a std::array of numbers.
  template <class Row>
  [[nodiscard]] std::vector<Row> rows(const std::string& name) const {
    const std::size_t size = length(name, array_type<typename Row::value_type>());
    require_size(size % sizeof(Row) == 0, name);
    std::vector<Row> values(size / sizeof(Row));
    read(name, {reinterpret_cast<char*>(values.data()), size});
    return values;
  }
  [[nodiscard]] std::vector<double> finite_numbers(const std::string& name, std::size_t count) const;
  [[nodiscard]] Vectors vectors(const std::string& name, std::size_t rows, std::size_t cols) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& name, std::size_t count) const;
  [[nodiscard]] std::string bytes(const std::string& name, const std::string& type = "u8") const;
  /// The memory that `vectors` would take.
  [[nodiscard]] std::size_t vector_bytes(const std::string& name) const;
  /// Reads `count` sizes, which say how another array is divided. Returns them and their sum.
  [[nodiscard]] std::pair<Indices, std::size_t> sizes(const std::string& name, std::size_t count) const;

  /// Header fields, checked for type and range.
  [[nodiscard]] std::size_t count(const nlohmann::json& field, std::size_t least, std::size_t most) const;
  [[nodiscard]] double positive(const nlohmann::json& field) const;

  void require(bool condition, std::string_view otherwise) const {
    if (!condition) damaged(otherwise);
  }
  [[noreturn]] void damaged(std::string_view detail) const;

  [[nodiscard]] const InputFile& file() const { return file_; }

 private:
  std::size_t parse_header(std::size_t end);
  [[nodiscard]] std::map<std::string, StoredArray> listed_arrays(std::size_t start, std::size_t end) const;
  /// The size of an array in bytes.
  [[nodiscard]] std::size_t length(const std::string& name, const std::string& type) const;
  void require_size(bool is_right, const std::string& name) const;
  void read(const std::string& name, std::span<char> bytes) const;
  [[nodiscard]] Vectors dense_vectors(const std::string& name, std::size_t rows, std::size_t cols) const;
  [[nodiscard]] Vectors sparse_vectors(const std::string& name, std::size_t rows, std::size_t cols) const;

  const InputFile& file_;
  ContainerKind kind_;
  nlohmann::json header_;
  std::map<std::string, StoredArray> arrays_;
};

/// Names the arrays of a version 1 file, which lie in a fixed order from byte `start` to `end`, and brings its header
/// up to date.
std::map<std::string, StoredArray> migrate_version_1(const ContainerReader& reader, const ContainerKind& kind,
                                                     nlohmann::json& header, std::size_t start, std::size_t end);

}  // namespace svmtool
