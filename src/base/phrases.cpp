#include "base/phrases.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>

#include "base/tokens.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

std::string hex_escaped(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
  return text;
}

/// Whether `code` is a control character, a line or paragraph separator, or a change of the text's direction.
bool is_control(std::uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string as_utf8(std::string_view text) {
  std::string escaped;
  while (true) {
    const std::size_t valid = utf8::find_invalid(text.begin(), text.end()) - text.begin();
    escaped += text.substr(0, valid);
    if (valid == text.size()) return escaped;
    escaped += hex_escaped(text.substr(valid, 1));
    text.remove_prefix(valid + 1);
  }
}

std::string replace_controls(std::string_view text, const ControlSpelling& spell) {
  const std::string valid = as_utf8(text);
  std::string escaped;
  for (const char* next = valid.data(); next != valid.data() + valid.size();) {
    const char* first = next;
    const std::uint32_t code = utf8::unchecked::next(next);
    if (is_control(code)) {
      escaped += spell(code, {first, next});
    } else {
      escaped.append(first, next);
    }
  }
  return escaped;
}

std::string printable(std::string_view text) {
  std::string shown =
      replace_controls(text, [](std::uint32_t /*code*/, std::string_view bytes) { return hex_escaped(bytes); });
  // XML forbids U+FFFE and U+FFFF, as it does control characters.
  for (const std::string_view code : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = shown.find(code); at != std::string::npos; at = shown.find(code, at))
      shown.replace(at, code.size(), hex_escaped(code));
  }
  return shown;
}

std::string_view cut_to(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) --bytes;
  return text.substr(0, bytes);
}

std::string excerpt(std::string_view text, std::size_t bytes) {
  return printable(cut_to(text, bytes)) + (text.size() > bytes ? "..." : "");
}

std::string in_quotes(std::string_view text) { return '"' + excerpt(text, 80) + '"'; }

std::size_t character_count(std::string_view text) { return utf8::unchecked::distance(text.begin(), text.end()); }

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string list_some(std::span<const std::string> names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 5);
  const std::string listed = printable(join(names.first(shown), ", "));
  return shown == names.size() ? listed : fmt::format("{} and {} more", listed, names.size() - shown);
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./,:";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) return std::string(text);
  return "'" + join(split(text, '\''), "'\\''") + "'";
}

std::string count_of(std::size_t count, std::string_view noun) {
  const char* plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

}  // namespace svmtool
