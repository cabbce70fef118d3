#include "io/container.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/limits.hpp"
#include "io/json_header.hpp"
#include "io/output_file.hpp"
#include "svmtool/error.hpp"

namespace svmtool {

void ContainerWriter::put(const std::string& name, const std::vector<std::string>& texts) {
  std::vector<std::uint32_t> lengths;
  std::string& joined = copies_.emplace_back();
  for (const std::string& text : texts) {
    lengths.push_back(static_cast<std::uint32_t>(text.size()));
    joined += text;
  }
  add(name, "text", {texts.size()}, {copies_.emplace_back(bytes_of(std::span(lengths))), joined});
}

void ContainerWriter::put_vectors(const std::string& name, const Vectors& vectors) {
  if (!vectors.is_sparse()) return add(name, "f32", {vectors.rows(), vectors.cols()}, {bytes_of(vectors.values())});
  std::vector<std::uint64_t> sizes(vectors.rows());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = vectors.row(i).size();
  put(name + "_sizes", sizes);
  add(name + "_columns", "u32", {vectors.columns().size()}, {bytes_of(vectors.columns())});
  add(name, "f32", {vectors.values().size()}, {bytes_of(vectors.values())});
}

void ContainerWriter::add(const std::string& name, const std::string& type, const Indices& shape,
                          const std::vector<std::string_view>& pieces) {
  const std::size_t offset = size_;
  for (const std::string_view piece : pieces) size_ += pieces_.emplace_back(piece).size();
  directory_[name] = {{"type", type}, {"shape", shape}, {"offset", offset}, {"bytes", size_ - offset}};
}

void ContainerWriter::write(const std::string& path, const ContainerKind& kind, nlohmann::json header) const {
  header["version"] = kFormatVersion;
  header["arrays"] = directory_;
  const std::string text = header.dump();

  OutputFile file(path, kind.output);
  Hasher checksum;
  const auto write_bytes = [&](std::string_view bytes) {
    checksum.add(bytes);
    file.write(bytes);
  };
  const auto write_number = [&](std::uint64_t number) { write_bytes(bytes_of(std::span(&number, 1))); };
  write_bytes(kind.magic);
  write_number(text.size());
  write_bytes(text);
  for (const std::string_view piece : pieces_) write_bytes(piece);
  write_number(checksum.value());
  file.commit();
}

ContainerReader::ContainerReader(const InputFile& file, const ContainerKind& kind) : file_(file), kind_(kind) {
  if (!kind.matches(file)) throw Error(fmt::format("not an svmtool {}", kind.name));
  require(file.size() >= kind.magic.size() + 2 * sizeof(std::uint64_t), "it is cut off");
  const std::size_t end = file.size() - sizeof(std::uint64_t);
  const std::size_t start = parse_header(end);
  const std::size_t version = count(header_["version"], 1, SIZE_MAX);
  if (version > kFormatVersion) {
    throw Error(fmt::format("the {} has format version {}, newer than this release's {}: upgrade svmtool", kind.name,
                            version, kFormatVersion));
  }
  require(file.read_number<std::uint64_t>(end) == file.hash(end),
          "its checksum does not match, so it was cut off or altered");
  arrays_ = with_header([&](const nlohmann::json& /*header*/) {
    return version == 1 ? migrate_version_1(*this, kind, header_, start, end) : listed_arrays(start, end);
  });
}

/// Returns the position at which the arrays start.
std::size_t ContainerReader::parse_header(std::size_t end) {
  const auto size = file_.read_number<std::uint64_t>(kind_.magic.size());
  const std::size_t start = kind_.magic.size() + sizeof size;
  require(size <= kMaxHeaderBytes, "its header is longer than the limit of 1 MiB");
  require(size <= end - start, "it is shorter than its header declares");
  header_ = parse_json_header(file_.read_up_to(start, size),
                              [&](const std::string& fault) { damaged("its header " + fault); });
  return start + size;
}

std::map<std::string, StoredArray> ContainerReader::listed_arrays(std::size_t start, std::size_t end) const {
  std::map<std::string, StoredArray> arrays;
  for (const auto& entry : header_.at("arrays").items()) {
    const std::size_t offset = start + count(entry.value().at("offset"), 0, end - start);
    arrays[entry.key()] = {entry.value().at("type"), {{offset, count(entry.value().at("bytes"), 0, end - offset)}}};
  }
  return arrays;
}

std::size_t ContainerReader::length(const std::string& name, const std::string& type) const {
  require(has(name) && arrays_.at(name).type == type, "the array " + name + " is missing, or of the wrong type");
  std::size_t size = 0;
  for (const StoredArray::Piece& piece : arrays_.at(name).pieces) size += piece.size;
  return size;
}

void ContainerReader::require_size(bool is_right, const std::string& name) const {
  if (!is_right) damaged("the array " + name + " has the wrong size");
}

void ContainerReader::read(const std::string& name, std::span<char> bytes) const {
  for (const StoredArray::Piece& piece : arrays_.at(name).pieces) {
    require_size(piece.size <= bytes.size(), name);
    file_.read(piece.offset, bytes.first(piece.size));
    bytes = bytes.subspan(piece.size);
  }
}

std::vector<double> ContainerReader::finite_numbers(const std::string& name, std::size_t count) const {
  std::vector<double> values = numbers<double>(name, count);
  require(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }), "a value is not finite");
  return values;
}

Vectors ContainerReader::dense_vectors(const std::string& name, std::size_t rows, std::size_t cols) const {
  require_size(length(name, "f32") / (cols * sizeof(float)) == rows, name);
  Vectors vectors(rows, cols);
  read(name, {reinterpret_cast<char*>(vectors.values().data()), vectors.values().size_bytes()});
  return vectors;
}

Vectors ContainerReader::sparse_vectors(const std::string& name, std::size_t rows, std::size_t cols) const {
  const auto [row_sizes, total] = sizes(name + "_sizes", rows);
  const auto columns = numbers<std::uint32_t>(name + "_columns", total);
  const auto values = numbers<float>(name, total);
  Vectors vectors = Vectors::sparse(cols);
  for (std::size_t i = 0, first = 0; i < rows; first += row_sizes[i++]) {
    vectors.resize_rows(i + 1);
    for (std::size_t k = first; k < first + row_sizes[i]; ++k) {
      require(columns[k] < cols && (k == first || columns[k] > columns[k - 1]), "a column is out of range or order");
      vectors.put(columns[k], values[k]);
    }
  }
  return vectors;
}

Vectors ContainerReader::vectors(const std::string& name, std::size_t rows, std::size_t cols) const {
  require(cols >= 1 && cols <= kMaxDimensions, "its number of dimensions is out of range");
  Vectors found = has(name + "_columns") ? sparse_vectors(name, rows, cols) : dense_vectors(name, rows, cols);
  int in_range = 1;  // Without an early exit, the loop is vectorised.
  for (const float value : found.values())
    in_range &= std::abs(value) <= static_cast<float>(2 * kMaxFeatureMagnitude) ? 1 : 0;
  require(in_range != 0, "a feature value is out of range");
  return found;
}

std::size_t ContainerReader::vector_bytes(const std::string& name) const {
  return length(name, "f32") * (has(name + "_columns") ? 2 : 1);
}

std::string ContainerReader::bytes(const std::string& name, const std::string& type) const {
  std::string content(length(name, type), '\0');
  read(name, content);
  return content;
}

std::vector<std::string> ContainerReader::texts(const std::string& name, std::size_t count) const {
  const std::string content = bytes(name, "text");
  require_size(count <= content.size() / sizeof(std::uint32_t), name);
  std::string_view rest = std::string_view(content).substr(count * sizeof(std::uint32_t));
  std::vector<std::string> strings;
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t size = 0;
    std::memcpy(&size, &content[i * sizeof size], sizeof size);
    require_size(size <= rest.size(), name);
    rest.remove_prefix(strings.emplace_back(rest.substr(0, size)).size());
  }
  require_size(rest.empty(), name);
  return strings;
}

std::pair<Indices, std::size_t> ContainerReader::sizes(const std::string& name, std::size_t count) const {
  std::pair<Indices, std::size_t> result;
  for (const std::uint64_t size : numbers<std::uint64_t>(name, count)) {
    require(size <= file_.size() - result.second, "it is shorter than its header declares");
    result.first.push_back(size);
    result.second += size;
  }
  return result;
}

std::size_t ContainerReader::count(const nlohmann::json& field, std::size_t least, std::size_t most) const {
  require(field.is_number_unsigned() && field.get<std::size_t>() >= least && field.get<std::size_t>() <= most,
          "a count in its header is missing or out of range");
  return field.get<std::size_t>();
}

double ContainerReader::positive(const nlohmann::json& field) const {
  require(field.is_number() && field.get<double>() > 0, "a number in its header is missing or out of range");
  return field.get<double>();
}

void ContainerReader::damaged(std::string_view detail) const {
  throw Error(fmt::format("the {} is damaged: {}; copy or make it again", kind_.name, detail));
}

}  // namespace svmtool
