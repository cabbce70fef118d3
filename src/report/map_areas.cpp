#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/statistics.hpp"
#include "document/json.hpp"
#include "document/wording.hpp"
#include "io/csv.hpp"
#include "svmtool/error.hpp"
#include "svmtool/mapping.hpp"
#include "svmtool/names.hpp"
#include "svmtool/report.hpp"

namespace svmtool {
namespace {

/// The share of `cover` among the cells that have data.
double share_of(const Cover& cover, const MapSummary& map) {
  return share(cover.cells, std::uint64_t{1} * map.cells.width * map.cells.height - map.no_data.cells);
}

OrderedJson map_json(const MapSummary& map) {
  const auto area = [&](const Cover& cover) {
    return OrderedJson{{"cells", cover.cells},
                       {"square_metres", map.measured ? OrderedJson(cover.square_metres) : OrderedJson()},
                       {"square_micrometres", map.measured ? OrderedJson(1e12 * cover.square_metres) : OrderedJson()}};
  };
  OrderedJson classes = OrderedJson::array();
  for (const Cover& cover : map.classes) {
    classes.push_back({{"class", as_utf8(cover.name)}, {"value", cover.value}, {"share", share_of(cover, map)}});
    classes.back().update(area(cover));
  }
  OrderedJson object = location_json({map.image});
  object.update({{"map", as_utf8(map.map)},
                 {"width", map.cells.width},
                 {"height", map.cells.height},
                 {"tile", map.tile},
                 {"classes", classes},
                 {"uncertain", area(map.uncertain)},
                 {"unfamiliar", area(map.unfamiliar)},
                 {"no_data", area(map.no_data)}});
  return object;
}

struct Unit {
  const char* name;
  double square_metres;
};

Unit unit_for(std::span<const MapSummary> maps, Format format) {
  double largest = 0;
  for (const MapSummary& map : maps)
    largest = std::max(largest, std::ranges::max(map.classes, {}, &Cover::square_metres).square_metres);
  if (format == Format::Csv) return {"square_metres", 1};
  if (largest < 1e-2) return largest < 1e-5 ? Unit{"area µm²", 1e-12} : Unit{"area mm²", 1e-6};
  return largest < 1e5 ? Unit{"area m²", 1} : largest < 1e8 ? Unit{"area ha", 1e4} : Unit{"area km²", 1e6};
}

/// CSV is always in square metres, of which a microscope sees very few.
std::string area_text(double area, Format format) {
  return format == Format::Csv && area > 0 && area < 1 ? fmt::format("{:.6g}", area) : fmt::format("{:.2f}", area);
}

Table area_table(std::span<const MapSummary> maps, Format format) {
  const bool measured = std::ranges::any_of(maps, &MapSummary::measured);
  const bool names_images = maps.size() > 1 || format == Format::Csv;
  const Unit unit = unit_for(maps, format);
  const bool counts_pixels =
      format != Format::Csv && std::ranges::all_of(maps, [](const MapSummary& map) { return map.cells == map.pixels; });
  Table table{{"image", "class", "value", counts_pixels ? "pixels" : "cells",
               format == Format::Csv ? "percent" : "share %", unit.name},
              "llrrrr"};
  for (const MapSummary& map : maps) {
    const auto add = [&](const Cover& cover, const std::string& name) {
      table.rows.push_back({map.image, name, std::to_string(cover.value), std::to_string(cover.cells),
                            &cover == &map.no_data ? "" : percent(share_of(cover, map), 2),
                            map.measured ? area_text(cover.square_metres / unit.square_metres, format) : ""});
    };
    for (const Cover& cover : map.classes) add(cover, cover.name);
    for (const Cover* cover : {&map.uncertain, &map.unfamiliar, &map.no_data}) {
      if (cover->cells > 0) add(*cover, '(' + cover->name + ')');
    }
  }
  const auto narrow = [&](auto& cells) {
    if (!measured && format != Format::Csv) cells.pop_back();
    if (!names_images) cells.erase(cells.begin());
  };
  narrow(table.header);
  narrow(table.alignment);
  std::ranges::for_each(table.rows, narrow);
  return table;
}

}  // namespace

std::string report(std::span<const MapSummary> maps, Format format) {
  if (format == Format::Html || format == Format::Svg)
    throw UsageError("the report of maps does not come in that format");
  if (format == Format::Json) {
    OrderedJson list = OrderedJson::array();
    for (const MapSummary& map : maps) list.push_back(map_json(map));
    return json_text({{"maps", list}}, 2);
  }
  std::string text = render(area_table(maps, format), format);
  if (format != Format::Table) return text;
  text += '\n';
  for (const MapSummary& map : maps) {
    if (map.cells == map.pixels && map.tile == 1) {
      text += fmt::format("Wrote {}: {}x{} pixels\n", printable(map.map), map.pixels.width, map.pixels.height);
      continue;
    }
    text += fmt::format("Wrote {}: {}x{} cells over {}x{} pixels{}\n", printable(map.map), map.cells.width,
                        map.cells.height, map.pixels.width, map.pixels.height,
                        map.tile == 1 ? "" : fmt::format(", each from a tile of {}", map.tile));
  }
  return text;
}

std::string object_table(std::span<const MapSummary> maps) {
  const bool is_small = unit_for(maps, Format::Table).square_metres < 1;
  std::string text = fmt::format("image,class,object,x,y,left,top,width,height,pixels,{}\n",
                                 is_small ? "square_micrometres" : "square_metres");
  for (const MapSummary& map : maps) {
    const std::string image = csv_cell(map.image);
    Indices numbers(map.classes.size());
    for (const MapObject& object : map.objects) {
      const cv::Rect& box = object.box;
      text += fmt::format("{},{},{},{:.2f},{:.2f},{},{},{},{},{:.0f},{}\n", image,
                          csv_cell(map.classes[object.label].name), ++numbers[object.label], object.centre.x,
                          object.centre.y, box.x, box.y, box.width, box.height, object.pixels,
                          map.measured ? fmt::format("{:.7g}", object.square_metres * (is_small ? 1e12 : 1)) : "");
    }
  }
  return text;
}

}  // namespace svmtool
