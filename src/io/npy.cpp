#include "io/npy.hpp"

#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "platform/encoding.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxStringLength = 4096;
constexpr const char* kSaveAdvice = "save a plain array: numpy.save(name, array.astype('float32'))";

[[noreturn]] void damaged() { throw Error("the .npy header is damaged", kSaveAdvice); }

std::uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = value << 8U | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return value;
}

std::size_t parse_size(std::string_view digits) {
  std::size_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) damaged();
  return value;
}

/// What follows `'key':` in the header, which is a Python dictionary.
std::string_view entry(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) damaged();
  return trim(header.substr(colon + 1));
}

}  // namespace

bool NpyReader::recognises(const InputFile& file) { return file.read_up_to(0, kMagic.size()) == kMagic; }

NpyReader::NpyReader(const InputFile& file) : file_(file) {
  const std::string start = file.read_up_to(0, 12);
  if (start.size() < 12 || !start.starts_with(kMagic)) throw Error("not a NumPy .npy file", kSaveAdvice);
  if (start[6] < 1 || start[6] > 3) damaged();
  const std::size_t length_bytes = start[6] == 1 ? 2 : 4;
  const std::size_t length = unsigned_from(start.substr(8, length_bytes), false);
  if (length > kMaxHeaderBytes) throw Error("the .npy header is longer than the limit of 1 MiB");
  data_offset_ = 8 + length_bytes + length;
  if (data_offset_ > file.size()) damaged();

  const std::string header = file.read_up_to(8 + length_bytes, length);
  parse_type(entry(header, "descr"));
  parse_shape(entry(header, "shape"));
  column_major_ = entry(header, "fortran_order").starts_with("True");
}

void NpyReader::parse_type(std::string_view type) {
  if (type.size() < 5 || type.front() == '[') throw Error("the array holds records, not plain values", kSaveAdvice);
  big_endian_ = type[1] == '>';
  kind_ = type[2];
  if (std::string_view("fiubSU").find(kind_) == std::string_view::npos) {
    throw Error("the array holds Python objects, or other values that are not real numbers or strings",
                "save numbers as array.astype('float32'), and labels as strings: labels.astype(str)");
  }
  const std::size_t size = parse_size(type.substr(3));
  const bool known = kind_ == 'S' || kind_ == 'U' ? size >= 1 && size <= kMaxStringLength
                                                  : std::has_single_bit(size) && size <= 8 && size > (kind_ == 'f');
  if (!known) throw Error(fmt::format("elements of type {}{} are not supported", kind_, size), kSaveAdvice);
  element_bytes_ = kind_ == 'U' ? 4 * size : size;
}

void NpyReader::parse_shape(std::string_view shape) {
  const std::size_t end = shape.find(')');
  if (!shape.starts_with('(') || end == std::string_view::npos) damaged();
  std::vector<std::size_t> sizes;
  for (const std::string& size : split(shape.substr(1, end - 1), ',')) {
    if (!trim(size).empty()) sizes.push_back(parse_size(trim(size)));
  }
  // A batch of one, or pooled maps of 1 x 1, add axes of length 1, which are dropped.
  for (std::size_t axis = sizes.size(); axis-- > 0 && sizes.size() > 2;) {
    if (sizes[axis] == 1) sizes.erase(sizes.begin() + static_cast<std::ptrdiff_t>(axis));
  }
  if (sizes.empty() || sizes.size() > 2) {
    throw Error(fmt::format("the array has {} axes, not one row for each sample", sizes.size()),
                "reshape it first: array.reshape(len(array), -1)");
  }
  is_vector_ = sizes.size() == 1;
  rows_ = sizes[0];
  cols_ = sizes.size() == 2 ? sizes[1] : 1;
  if (rows_ == 0 || cols_ == 0) throw Error("the array is empty");
  if (cols_ > kMaxDimensions) {
    throw Error(fmt::format("the array has {} columns, over the limit of {}", cols_, kMaxDimensions));
  }
  if (rows_ > (file_.size() - data_offset_) / (cols_ * element_bytes_)) {
    throw Error(
        fmt::format("the shape {} x {} is larger than the file, which has {} bytes", rows_, cols_, file_.size()),
        "the file is cut off or damaged: save or copy it again");
  }
}

void NpyReader::for_each_element(const std::function<void(std::size_t, std::string_view)>& take) const {
  constexpr std::size_t kChunk = 4096;
  const std::size_t count = rows_ * cols_;
  for (std::size_t first = 0; first < count; first += kChunk) {
    const std::size_t size = std::min(kChunk, count - first);
    const std::string bytes = file_.read_up_to(data_offset_ + first * element_bytes_, size * element_bytes_);
    for (std::size_t i = 0; i < size; ++i) {
      take(first + i, std::string_view(bytes).substr(i * element_bytes_, element_bytes_));
    }
  }
}

double NpyReader::number(std::string_view element) const {
  const std::uint64_t bits = unsigned_from(element, big_endian_);
  if (kind_ == 'f' && element_bytes_ == 2)
    return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)));
  if (kind_ == 'f' && element_bytes_ == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (kind_ == 'f') return std::bit_cast<double>(bits);
  if (kind_ != 'i') return static_cast<double>(bits);
  const std::size_t unused = 64 - 8 * element_bytes_;
  return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::string NpyReader::text(std::string_view element) const {
  if (kind_ == 'S') return std::string(element.substr(0, element.find('\0')));
  if (kind_ != 'U') return std::isfinite(number(element)) ? fmt::format("{}", number(element) + 0.0) : "";
  std::optional<std::string> utf8 = Transcoder(big_endian_ ? "UTF-32BE" : "UTF-32LE").whole(element);
  if (!utf8) throw Error("a string in the array is not valid Unicode");
  std::erase(*utf8, '\0');
  return *utf8;
}

void NpyReader::read_numbers(const std::function<void(std::size_t, std::size_t, double)>& take) const {
  if (kind_ == 'S' || kind_ == 'U') throw Error("the array holds strings, not numbers", kSaveAdvice);
  for_each_element([&](std::size_t i, std::string_view element) {
    take(column_major_ ? i % rows_ : i / cols_, column_major_ ? i / rows_ : i % cols_, number(element));
  });
}

std::vector<std::string> NpyReader::read_texts() const {
  std::vector<std::string> texts;
  for_each_element([&](std::size_t, std::string_view element) { texts.push_back(text(element)); });
  return texts;
}

std::string npy_header(std::size_t rows, std::size_t cols) {
  constexpr std::size_t kLength = 118;  // Puts the data at byte 128.
  const std::string entries =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, cols);
  return std::string(kMagic) + std::string{1, 0, kLength, 0} + fmt::format("{:<{}}\n", entries, kLength - 1);
}

}  // namespace svmtool
