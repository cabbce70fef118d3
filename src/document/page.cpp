#include <fmt/format.h>

#include <iterator>

#include "base/hash.hpp"
#include "base/tokens.hpp"
#include "document/mustache.hpp"
#include "document/thumbnails.hpp"
#include "platform/encoding.hpp"

// A Document as an HTML page, through templates/page.html.
namespace svmtool {
namespace {

/// The tiles that each gallery shows, when the budget is dealt out one tile at a time, round after round.
std::vector<std::span<const Tile>> deal_tiles(const Galleries& section) {
  std::vector<std::span<const Tile>> shown(section.galleries.size());
  std::size_t left = section.budget;
  for (std::size_t round = 0; round < section.most_each; ++round) {
    for (std::size_t g = 0; g < shown.size() && left > 0; ++g) {
      const std::span<const Tile> tiles = section.galleries[g].tiles;
      if (round >= tiles.size()) continue;
      shown[g] = tiles.first(round + 1);
      --left;
    }
  }
  return shown;
}

std::vector<const Tile*> shown_tiles(const Document& document) {
  std::vector<const Tile*> shown;
  for (const Section& section : document.sections) {
    for (const Element& element : section.elements) {
      if (!std::holds_alternative<Galleries>(element)) continue;
      for (const std::span<const Tile> tiles : deal_tiles(std::get<Galleries>(element))) {
        for (const Tile& tile : tiles) {
          shown.push_back(&tile);
          for (const Tile& other : tile.beside) shown.push_back(&other);
        }
      }
    }
  }
  return shown;
}

/// Turns each kind of element into what the template needs, or into null if it has nothing to show.
struct ElementViews {
  const Features& data;
  const Thumbnails& thumbnails;

  View operator()(const Paragraph& paragraph) const {
    constexpr std::array kStyles{"", "verdict", "note"};
    return {{"paragraph", {{"text", paragraph.text}, {"style", kStyles[paragraph.style]}}}};
  }

  View operator()(const Figures& figures) const {
    View rows = View::array();
    for (const auto& [name, value] : figures) rows.push_back({{"name", name}, {"value", value}});
    return {{"figures", {{"rows", rows}}}};
  }

  View operator()(const Table& table) const {
    if (table.rows.empty()) return nullptr;
    const auto cells = [&](std::span<const std::string> texts) {
      View views = View::array();
      for (const std::string& text : texts)
        views.push_back({{"text", text}, {"number", table.alignment[views.size()] == 'r'}});
      return views;
    };
    View rows = View::array();
    for (const std::vector<std::string>& row : table.rows)
      rows.push_back({{"cells", cells(row)}, {"highlighted", rows.size() == table.highlighted}});
    return {{"table",
             {{"header", cells(table.header)}, {"rows", rows}, {"caption", table.caption}, {"folded", table.folded}}}};
  }

  View operator()(const Plot& plot) const {
    return {{"plot", {{"svg", plot.svg}, {"style", plot.scrolls ? "scroll" : "plot"}}}};
  }

  View operator()(const ShellCommand& command) const { return {{"command", command.line}}; }

  View operator()(const Galleries& group) const {
    constexpr std::array kLayouts{"", "groups", "maps", "maps", "behind-cells"};
    const std::vector<std::span<const Tile>> shown = deal_tiles(group);
    View galleries = View::array();
    std::size_t left_out = 0;
    for (std::size_t g = 0; g < shown.size(); ++g) {
      if (!shown[g].empty()) galleries.push_back(gallery_view(group.galleries[g], shown[g]));
      if (shown[g].empty() && !group.galleries[g].tiles.empty()) ++left_out;
    }
    if (galleries.empty()) return nullptr;
    return {{"pictures",
             {{"galleries", std::move(galleries)},
              {"style", kLayouts[group.layout]},
              {"heat_scale", group.layout == Galleries::HeatMaps},
              {"left_out", left_out > 0 ? View(left_out) : View()}}}};
  }

  [[nodiscard]] View tile_view(const Tile& tile) const {
    const std::string name = data.samples[tile.sample].name();
    return {{"jpeg", thumbnails.at({tile.sample, tile.draw != nullptr}).jpeg},
            {"marked", tile.marked ? thumbnails.at({tile.sample, true}).jpeg : ""},
            {"about_marks", tile.about_marks},
            {"path", name},
            {"file", split(name, '/').back()},
            {"caption", tile.caption},
            {"detail", tile.detail}};
  }

  [[nodiscard]] View gallery_view(const Gallery& gallery, std::span<const Tile> shown) const {
    View tiles = View::array();
    for (const Tile& tile : shown) {
      View& view = tiles.emplace_back(tile_view(tile));
      view["is_case"] = !tile.beside.empty();
      view["beside"] = View::array();
      for (const Tile& other : tile.beside) view["beside"].push_back(tile_view(other));
    }
    const std::size_t total = gallery.tiles.size() + gallery.unlisted;
    return {{"heading", gallery.title},    {"anchor", gallery.anchor}, {"tiles", std::move(tiles)},
            {"cut", shown.size() < total}, {"shown", shown.size()},    {"total", total}};
  }
};

Table file_table(std::span<const Skipped> files) {
  Table table{{"file", "reason"}, "ll"};
  for (const Skipped& file : files.first(std::min(files.size(), kMaxSkippedListed)))
    table.rows.push_back({file.path, file.reason});
  if (files.size() > kMaxSkippedListed)
    table.caption = fmt::format("The first {} of {}.", kMaxSkippedListed, files.size());
  return table;
}

/// A page opens with the headlines of the first section. The mistakes follow, then what to do next, then the rest.
std::vector<Section> in_page_order(std::vector<Section> sections) {
  const auto is_headline = [](const Element& element) {
    return std::holds_alternative<Paragraph>(element) && std::get<Paragraph>(element).style == Paragraph::Headline;
  };
  Section opening{"", "", Section::Mistakes};
  Section& first = sections.front();
  std::ranges::copy_if(first.elements, std::back_inserter(opening.elements), is_headline);
  std::erase_if(first.elements, is_headline);
  if (first.heading.empty()) first.part = Section::Mistakes;
  sections.insert(sections.begin(), std::move(opening));
  std::ranges::stable_sort(sections, {}, &Section::part);
  return sections;
}

/// The name and first state of the switch that shows the tiles' marks. Null if no tile has marks.
View switch_view(const Document& document, std::span<const Tile* const> tiles) {
  if (std::ranges::none_of(tiles, [](const Tile* tile) { return tile->marked != nullptr; })) return nullptr;
  for (const Section& section : document.sections) {
    for (const Element& element : section.elements) {
      const auto* group = std::get_if<Galleries>(&element);
      if (group != nullptr && (group->layout == Galleries::HeatMaps || group->layout == Galleries::Large))
        return {{"name", group->layout == Galleries::HeatMaps ? "Heat maps" : "Marks"}, {"is_on", true}};
    }
  }
  return {{"name", "Evidence"}, {"is_on", false}};
}

}  // namespace

std::string render_page(const Document& document) {
  const Features& data = *document.data;
  const std::vector<const Tile*> tiles = shown_tiles(document);
  const Thumbnails thumbnails = read_thumbnails(data, tiles);
  View sections = View::array();
  const auto add = [&](const Section& section) {
    View elements = View::array();
    for (const Element& element : section.elements) {
      View view = std::visit(ElementViews{data, thumbnails}, element);
      if (!view.is_null()) elements.push_back(std::move(view));
    }
    if (elements.empty()) return;
    sections.push_back({{"heading", section.heading},
                        {"lead", section.lead},
                        {"number", sections.size()},
                        {"is_opening", sections.empty()},
                        {"elements", std::move(elements)}});
  };
  std::ranges::for_each(in_page_order(document.sections), add);

  std::vector<Skipped> unshown;
  for (const auto& [key, thumbnail] : thumbnails) {
    if (!thumbnail.failure.empty()) unshown.push_back({data.samples[key.first].name(), thumbnail.failure});
  }
  add({"Files that could not be read", "", Section::Details, {file_table(data.skipped)}});
  add({"Pictures that could not be shown",
       "They count in the results, and their names stand in their place above.",
       Section::Details,
       {file_table(unshown)}});
  return fill_template("page.html", {{"title", document.title},
                                     {"data", data.source},
                                     {"model", document.model_name},
                                     {"sections", std::move(sections)},
                                     {"switch", switch_view(document, tiles)},
                                     // The page's policy lets no other script run than the one with this hash.
                                     {"script_hash", base64(Sha256().add(template_files().at("report.js")).digest())},
                                     {"version", std::string(release())}});
}

}  // namespace svmtool
