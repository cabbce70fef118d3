// COCO's JSON: a list of images, one of categories, and one of annotations that each outline a thing in an image.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "data/regions/drawing.hpp"
#include "data/regions/json_shapes.hpp"
#include "data/regions/mask_readers.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// Decodes COCO's compressed run lengths. Each character from '0' up holds five bits, the lowest first, and a sixth if
/// more follow. From the fourth on, a count is stored as its difference from the one before the last.
std::vector<std::int64_t> unpack_counts(std::string_view text) {
  std::vector<std::int64_t> counts;
  std::int64_t count = 0;
  unsigned shift = 0;
  for (const char c : text) {
    const int bits = c - '0';
    if (bits < 0 || bits > 63 || shift > 35) throw Error("a run-length mask is damaged");
    count |= std::int64_t{bits & 31} << shift;
    shift += 5;
    if ((bits & 32) != 0) continue;
    if ((bits & 16) != 0) count -= std::int64_t{1} << shift;
    counts.push_back(count + (counts.size() > 2 ? counts[counts.size() - 2] : 0));
    if (counts.back() < 0 || counts.back() > std::int64_t{1} << 40U) throw Error("a run-length mask is damaged");
    count = shift = 0;
  }
  return counts;
}

/// The counts alternate between outside and inside, down one column after another.
void add_run_lengths(const json& mask, cv::Size size, Shape& shape) {
  const json& field = mask.at("counts");
  std::vector<std::int64_t> counts;
  if (field.is_string()) {
    counts = unpack_counts(field.get<std::string>());
  } else {
    for (const json& count : field) counts.push_back(pixel_count<std::int64_t>(count));
  }
  std::int64_t left = std::int64_t{size.width} * size.height;
  for (const std::int64_t count : counts) left = count < 0 || count > left ? -1 : left - count;
  if (left != 0 || mask.at("size") != json::array({size.height, size.width}))
    throw Error("a run-length mask has another size than its image");

  // A row's run starts and ends where a column differs from the one before.
  std::vector<int> starts(size.height, -1);
  std::int64_t at = 0;
  std::int64_t end = 0;
  const auto visit = [&](int x, int y, bool inside) {
    if (inside && starts[y] < 0) starts[y] = x;
    if (inside || starts[y] < 0) return;
    shape.boxes.emplace_back(starts[y], y, x - starts[y], 1);
    starts[y] = -1;
  };
  for (std::size_t i = 0; i < counts.size(); ++i) {
    end += counts[i];
    // One column of outside pixels closes every run.
    for (const std::int64_t stop = i % 2 == 1 ? end : std::min(end, at + size.height); at < stop; ++at)
      visit(static_cast<int>(at / size.height), static_cast<int>(at % size.height), i % 2 == 1);
    at = end;
  }
  for (int y = 0; y < size.height; ++y) visit(size.width, y, false);
}

/// Fewer than three corners enclose nothing, and are passed over.
void add_polygon(const std::vector<double>& numbers, Shapes& all) {
  if (numbers.size() % 2 == 1) throw Error("a polygon has an x without its y");
  std::vector<cv::Point2d> ring(numbers.size() / 2);
  for (std::size_t i = 0; i < ring.size(); ++i) ring[i] = {numbers[2 * i], numbers[2 * i + 1]};
  if (ring.size() >= 3) all.add_outline(ring, /*is_area=*/true);
}

/// Adds the segmentation, or else the bounding box. Tools that draw only boxes leave the former empty in many ways.
void add_annotation(const json& annotation, cv::Size size, Shapes& all) {
  const json none;
  const json& outline = annotation.contains("segmentation") ? annotation.at("segmentation") : none;
  Shape& shape = all.shapes.back();
  if (outline.is_object() && !outline.empty()) {
    if (!outline.at("counts").empty()) add_run_lengths(outline, size, shape);
  } else if (!outline.empty() && outline.at(0).is_number()) {
    add_polygon(outline, all);
  } else {
    for (const json& polygon : outline) add_polygon(polygon, all);
  }
  if (!shape.outlines.empty() || !shape.boxes.empty() || (!outline.empty() && !annotation.contains("bbox"))) return;
  const auto [x, y, width, height] = annotation.at("bbox").get<std::array<double, 4>>();
  all.add_rectangle({x, y}, {x + width, y + height});
}

/// Tools write one id as 1, as 1.0 or as "1".
std::string id_of(const json& id) {
  if (id.is_number_float()) return fmt::format("{}", id.get<double>());
  return id.is_number() ? id.dump() : id.get<std::string>();
}

struct Coco {
  json document = json::object();
  std::map<std::string, std::string> categories{};
  std::map<std::string, std::vector<const json*>> annotations{};  ///< By the id of the image.
  std::map<std::string, const json*> records{};                   ///< The entry in "images" for each path.

  void index(std::span<const Sample> images) {
    for (const json& category : document.at("categories"))
      categories[id_of(category.at("id"))] = trim(category.at("name").get<std::string>());
    for (const json& annotation : document.at("annotations"))
      annotations[id_of(annotation.at("image_id"))].push_back(&annotation);
    std::multimap<std::string, const json*> by_name;
    for (const json& record : document.at("images")) by_name.emplace(file_of(record).filename(), &record);
    std::map<std::string, std::size_t> namesakes;
    for (const Sample& image : images) ++namesakes[fs::path(image.path).filename()];
    std::map<const json*, std::string> owners;
    for (const Sample& image : images) {
      const fs::path whole = fs::absolute(image.path).lexically_normal();
      const auto [first, last] = by_name.equal_range(whole.filename());
      for (auto entry = first; entry != last; ++entry) {
        const bool is_unique = std::next(first) == last && namesakes[whole.filename()] == 1;
        if (is_file(file_of(*entry->second), whole, is_unique)) records[image.path] = entry->second;
      }
      if (!records.contains(image.path)) continue;
      if (const auto [owner, is_new] = owners.emplace(records[image.path], image.path); !is_new) {
        throw Error(fmt::format("one of its images could be {} or {}", printable(owner->second), printable(image.path)),
                    "give only the folder of the pictures that it describes");
      }
    }
  }

  /// Whether the `listed` name means the file `whole`. Their folders must agree, unless the name `is_unique` on both
  /// sides and the folders do not name different parts.
  static bool is_file(const fs::path& listed, const fs::path& whole, bool is_unique) {
    const auto part_of = [](const fs::path& file) { return plain_part(file.parent_path().filename().string()); };
    return whole.string().ends_with('/' + listed.string()) ||
           (is_unique && (!part_of(listed) || !part_of(whole) || part_of(listed) == part_of(whole)));
  }

  static fs::path file_of(const json& record) {
    std::string name = record.at("file_name");
    std::ranges::replace(name, '\\', '/');
    return fs::path(name).lexically_normal();
  }

  Shapes shapes_of(const json& record, cv::Size size) {
    Shapes all;
    for (const json* annotation : annotations[id_of(record.at("id"))]) {
      const auto category = categories.find(id_of(annotation->at("category_id")));
      if (category == categories.end() || category->second.empty())
        throw Error("no category has a name for the id " + in_quotes(id_of(annotation->at("category_id"))));
      all.shapes.push_back({category->second});
      add_annotation(*annotation, size, all);
    }
    return all;
  }
};

}  // namespace

std::optional<Masks> read_coco(std::span<const Sample> images, const ReadOptions& options) {
  const std::string& path = options.regions.masks;
  std::optional<json> document = json_with("annotations", path, options);
  if (!document) return std::nullopt;
  const auto coco = std::make_shared<Coco>();
  coco->document = std::move(*document);
  reading_json(path, "COCO", [&] {
    coco->index(images);
    if (coco->records.empty()) throw Error("none of its images has the file name of a picture");
  });
  const auto marking_of = [coco, &path, &options](const std::string& image, cv::Size size, StackPlane /*plane*/) {
    const json& record = *coco->records.at(image);
    const cv::Size declared =
        reading_json(path, "COCO", [&] { return declared_size(record, "width", "height", size); });
    require_same_size(path, declared, image, size);
    return reading_json(path, "COCO", [&] { return draw_shapes(coco->shapes_of(record, size), size, options); });
  };
  return Masks{
      .covers = [coco](const std::string& image) { return coco->records.contains(image); },
      .marking_of = marking_of,
      .missed = [path] { return Error(printable(path) + ": its annotations cover no pixel of the pictures"); }};
}

}  // namespace svmtool
