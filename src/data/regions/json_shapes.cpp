#include "data/regions/json_shapes.hpp"

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "platform/encoding.hpp"
#include "svmtool/names.hpp"

namespace svmtool {

std::optional<nlohmann::json> json_with(const char* key, const std::string& path, const ReadOptions& options) {
  constexpr std::size_t kParsedJsonBytes = 8;  // What a parsed document takes for each byte of its file.
  if (extension_of(path) != ".json") return std::nullopt;
  return reading_json(path, "COCO or labelme", [&]() -> std::optional<nlohmann::json> {
    const FileBytes bytes(path);
    std::string_view text = bytes.view();
    const auto head_has = [&](const char* word) { return text.substr(0, 4096).find(word) != std::string_view::npos; };
    if ((head_has("\"features\"") || head_has("\"geometry\"")) && head_has("\"Feature")) return std::nullopt;
    if (text.size() > kMaxCocoBytes) throw Error("too large: the limit is " + format_size(kMaxCocoBytes));
    const std::size_t needed = kParsedJsonBytes * text.size();
    require_memory("reading it", needed, options.memory.bytes, needed);
    std::optional<std::string> converted;
    if (!options.encoding.empty() && !is_utf8(text)) converted = Transcoder(options.encoding).whole(text);
    if (converted) text = *converted;
    nlohmann::json document = nlohmann::json::parse(text);
    if (!document.contains(key)) return std::nullopt;
    return std::optional<nlohmann::json>(std::in_place, std::move(document));
  });
}

cv::Size declared_size(const nlohmann::json& object, const char* width, const char* height, cv::Size usual) {
  const auto side = [&](const char* key, int otherwise) {
    return object.contains(key) && !object.at(key).is_null() ? pixel_count<int>(object.at(key)) : otherwise;
  };
  return {side(width, usual.width), side(height, usual.height)};
}

}  // namespace svmtool
