#include "svmtool/io/line_reader.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>

#include "svmtool/base/limits.hpp"

namespace svmtool {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kChunkBytes = std::size_t{1} << 16U;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr const char* kSaveAsUtf8 = "save it as text in UTF-8 (in a spreadsheet: \"CSV UTF-8\")";

/// Converts `text` up to a character that its end cuts, and leaves that rest in `text`. Nothing if it is invalid.
std::optional<std::string> convert(std::string& text, const char* from, const char* to) {
  iconv_t handle = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(handle) == -1) throw Error(fmt::format("this system cannot read {}", from));
  const std::unique_ptr<void, int (*)(iconv_t)> closer(handle, iconv_close);

  std::string converted(3 * text.size(), '\0');
  char* in = text.data();
  char* out = converted.data();
  std::size_t in_left = text.size();
  std::size_t out_left = converted.size();
  if (iconv(handle, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) && errno != EINVAL) return {};
  text.erase(0, text.size() - in_left);
  converted.resize(converted.size() - out_left);
  return converted;
}

const char* wide_encoding(std::string_view head) {
  if (head.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (head.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (head.starts_with("\xFE\xFF")) return "UTF-16BE";
  // Without a mark, UTF-16 shows in the zero bytes of its first two characters.
  if (head.size() < 4) return nullptr;
  if (head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0) return "UTF-16LE";
  if (head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0) return "UTF-16BE";
  return nullptr;
}

}  // namespace

LineReader::LineReader(const InputFile& file) : file_(file) {
  const std::string head = file.read_up_to(0, 4);
  if (head == "PK\x03\x04" || head == "\xD0\xCF\x11\xE0") throw Error("a workbook or archive, not text", kSaveAsUtf8);
  if (head.starts_with("\x1F\x8B")) throw Error("a compressed file, not text", "unpack it with gunzip");
  wide_encoding_ = wide_encoding(head);
}

/// Makes sure that the buffer has an unread byte, unless the file has ended.
bool LineReader::fill() {
  if (position_ < buffer_.size()) return true;
  std::string chunk = file_.read_up_to(offset_, kChunkBytes);
  if (chunk.empty()) return false;
  offset_ += chunk.size();
  position_ = 0;
  if (wide_encoding_ == nullptr) {
    buffer_ = std::move(chunk);
    return true;
  }
  buffer_ = convert(chunk, wide_encoding_, "UTF-8").value_or("");
  if (buffer_.empty()) throw Error(fmt::format("the {} text is damaged or cut off", wide_encoding_), kSaveAsUtf8);
  offset_ -= chunk.size();
  return true;
}

bool LineReader::next(std::string& line) {
  line.clear();
  if (!fill()) return false;
  ++number_;
  ending_ = "";
  while (ending_.empty() && fill()) {
    const std::string_view rest = std::string_view(buffer_).substr(position_);
    const std::size_t length =
        std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r' || c == '\0'; }) - rest.begin();
    line += rest.substr(0, length);
    position_ += length;
    if (line.size() > kMaxLineBytes) {
      throw Error(fmt::format("line {} is longer than the limit of {} MiB", number_, kMaxLineBytes >> 20U));
    }
    if (length == rest.size()) continue;
    if (rest[length] == '\0') throw Error(fmt::format("line {} holds binary data, not text", number_), kSaveAsUtf8);
    ending_ = rest[length] == '\n' ? "\n" : "\r";
    ++position_;
  }
  if (ending_ == "\r" && fill() && buffer_[position_] == '\n') {
    ending_ = "\r\n";
    ++position_;
  }
  // Files that were joined end to end have a mark on later lines too.
  while (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
  if (line == "\x1A") line.clear();  // The end-of-file mark of DOS.
  if (!is_utf8(line)) {
    const std::optional<std::string> converted = convert(line, "WINDOWS-1252", "UTF-8");
    if (!converted) throw Error(fmt::format("line {} is neither UTF-8 nor Windows-1252", number_), kSaveAsUtf8);
    line = *converted;
    guessed_encoding_ = true;
  }
  return true;
}

std::string to_windows_1252(std::string_view utf8) {
  std::string text(utf8);
  return convert(text, "UTF-8", "WINDOWS-1252").value_or(std::string(utf8));
}

}  // namespace svmtool
