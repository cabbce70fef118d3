#include "svmtool/io/container.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "svmtool/base/limits.hpp"

namespace svmtool {

ContainerWriter::ContainerWriter(const std::string& path, const ContainerKind& kind, nlohmann::json header)
    : file_(path) {
  header["version"] = kind.version;
  const std::string text = header.dump();
  put_bytes(kind.magic);
  put(std::array<std::uint64_t, 1>{text.size()});
  put_bytes(text);
}

void ContainerWriter::put_strings(std::span<const std::string> strings) {
  std::vector<std::uint32_t> lengths;
  for (const std::string& text : strings) lengths.push_back(static_cast<std::uint32_t>(text.size()));
  put(lengths);
  for (const std::string& text : strings) put_bytes(text);
}

void ContainerWriter::commit() {
  put(std::array{checksum_.value()});
  file_.commit();
}

void ContainerWriter::put_bytes(std::string_view bytes) {
  checksum_.add(bytes);
  file_.write(bytes);
}

ContainerReader::ContainerReader(const InputFile& file, const ContainerKind& kind, nlohmann::json& header)
    : file_(file), kind_(kind), offset_(kind.magic.size()) {
  if (!kind.matches(file)) throw Error(fmt::format("not an svmtool {}", kind.name));
  require(file.size() >= offset_ + 2 * sizeof(std::uint64_t), "it is cut off");
  end_ = file.size() - sizeof(std::uint64_t);
  parse_header(header);
  const std::size_t version = count(header["version"], 1, SIZE_MAX);
  if (version > static_cast<std::size_t>(kind.version)) {
    throw Error(fmt::format("the {} has format version {}, newer than this release's {}: upgrade svmtool", kind.name,
                            version, kind.version));
  }
  verify_checksum();
}

void ContainerReader::parse_header(nlohmann::json& header) {
  const std::size_t length = take<std::uint64_t>(1).front();
  require(length <= kMaxHeaderBytes, "its header is longer than the limit of 1 MiB");
  const std::vector<char> text = take<char>(length);
  const auto limit_nesting = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    if (depth > kMaxHeaderNesting)
      damaged(fmt::format("its header nests deeper than the limit of {}", kMaxHeaderNesting));
    return true;
  };
  header = nlohmann::json::parse(text, limit_nesting, /*allow_exceptions=*/false);
  require(header.is_object(), "its header is not valid JSON");
}

void ContainerReader::verify_checksum() const {
  constexpr std::size_t kChunk = std::size_t{1} << 18U;
  Hasher hasher;
  for (std::size_t at = 0; at < end_; at += kChunk) hasher.add(file_.read_up_to(at, std::min(kChunk, end_ - at)));
  const std::array expected{hasher.value()};
  require(file_.read_up_to(end_, sizeof expected) == bytes_of(std::span<const std::uint64_t>(expected)),
          "its checksum does not match, so it was cut off or altered");
}

Matrix<float> ContainerReader::take_matrix(std::size_t rows, std::size_t cols) {
  require(cols >= 1 && cols <= kMaxDimensions, "its number of dimensions is out of range");
  require_left(rows, cols * sizeof(float));
  Matrix<float> matrix(rows, cols);
  take_bytes({reinterpret_cast<char*>(matrix.values().data()), matrix.values().size_bytes()});
  require(std::ranges::all_of(matrix.values(), [](float value) { return std::abs(value) <= 2 * kMaxFeatureMagnitude; }),
          "a feature value is out of range");
  return matrix;
}

std::vector<double> ContainerReader::take_finite(std::size_t count) {
  std::vector<double> values = take<double>(count);
  require(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }), "a value is not finite");
  return values;
}

std::vector<std::string> ContainerReader::take_strings(std::size_t count) {
  const std::vector<std::uint32_t> lengths = take<std::uint32_t>(count);
  std::size_t total = 0;
  for (const std::uint32_t length : lengths) total += length;
  const std::vector<char> bytes = take<char>(total);
  std::vector<std::string> strings;
  auto next = bytes.begin();
  for (const std::uint32_t length : lengths) {
    strings.emplace_back(next, next + length);
    next += length;
  }
  return strings;
}

void ContainerReader::finish() const { require(offset_ == end_, "it holds more data than its header declares"); }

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

void ContainerReader::require_left(std::size_t count, std::size_t size) const {
  require(count <= (end_ - offset_) / size, "it is shorter than its header declares");
}

void ContainerReader::take_bytes(std::span<char> bytes) {
  file_.read(offset_, bytes);
  offset_ += bytes.size();
}

}  // namespace svmtool
