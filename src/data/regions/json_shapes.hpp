#pragma once

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "geo/shapes.hpp"
#include "platform/files.hpp"
#include "svmtool/dataset.hpp"

// What the readers of labelling tools' JSON share.
namespace svmtool {

/// Runs `action`, and names `path` in its errors, also in those of JSON that is not as `tool` writes it.
template <class Action>
auto reading_json(const std::string& path, const std::string& tool, const Action& action) {
  return naming_file(path, [&] {
    try {
      return action();
    } catch (const nlohmann::json::exception& error) {
      const std::string_view text = error.what();
      throw Error("its JSON is not as that of " + tool +
                  " should be: " + printable(text.substr(text.find(']') + 2, 200)));
    }
  });
}

/// The document in a .json file, if that is an object with `key`. GeoJSON is left to GDAL, and is not parsed.
std::optional<nlohmann::json> json_with(const char* key, const std::string& path, const ReadOptions& options);

/// A field as a whole number of pixels. nlohmann's own conversion would cut off fractions, and overflow.
template <class Whole>
Whole pixel_count(const nlohmann::json& field) {
  const auto number = field.get<double>();
  if (number < 0 || number >= static_cast<double>(std::numeric_limits<Whole>::max()) || number != std::floor(number))
    throw Error(field.dump() + " is no number of pixels");
  return static_cast<Whole>(number);
}

/// The size under the keys `width` and `height` of `object`. `usual` stands in for what that leaves out.
cv::Size declared_size(const nlohmann::json& object, const char* width, const char* height, cv::Size usual);

/// The shapes in one of labelme's documents.
Shapes labelme_shapes(const nlohmann::json& document, std::size_t memory);

}  // namespace svmtool
