#include <fmt/format.h>

#include <iterator>

#include "base/tokens.hpp"
#include "document/mustache.hpp"
#include "document/thumbnails.hpp"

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
        for (const Tile& tile : tiles) shown.push_back(&tile);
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

  [[nodiscard]] View gallery_view(const Gallery& gallery, std::span<const Tile> shown) const {
    View tiles = View::array();
    for (const Tile& tile : shown) {
      const std::string name = data.samples[tile.sample].name();
      tiles.push_back({{"jpeg", thumbnails.at(thumbnail_key(tile)).jpeg},
                       {"path", name},
                       {"file", split(name, '/').back()},
                       {"caption", tile.caption},
                       {"detail", tile.detail}});
    }
    const std::size_t total = gallery.tiles.size() + gallery.unlisted;
    return {{"heading", gallery.title},    {"anchor", gallery.anchor}, {"tiles", std::move(tiles)},
            {"cut", shown.size() < total}, {"shown", shown.size()},    {"total", total}};
  }
};

Table file_table(std::span<const Skipped> files) {
  Table table{{"file", "reason"}, "ll"};
  for (const Skipped& file : files.first(std::min(files.size(), kMostSkippedListed)))
    table.rows.push_back({file.path, file.reason});
  if (files.size() > kMostSkippedListed)
    table.caption = fmt::format("The first {} of {}.", kMostSkippedListed, files.size());
  return table;
}

/// A page opens with the result: this takes the headline and the notes out of the `first` section.
Section take_opening(Section& first) {
  Section opening;
  for (const Paragraph::Style style : {Paragraph::Headline, Paragraph::Note}) {
    const auto has_style = [style](const Element& element) {
      return std::holds_alternative<Paragraph>(element) && std::get<Paragraph>(element).style == style;
    };
    std::ranges::copy_if(first.elements, std::back_inserter(opening.elements), has_style);
    std::erase_if(first.elements, has_style);
  }
  return opening;
}

}  // namespace

std::string render_page(const Document& document) {
  const Features& data = *document.data;
  const Thumbnails thumbnails = read_thumbnails(data, shown_tiles(document));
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
                        {"elements", std::move(elements)}});
  };
  Section first = document.sections.front();
  add(take_opening(first));
  add(first);
  std::ranges::for_each(std::span(document.sections).subspan(1), add);

  std::vector<Skipped> unshown;
  for (const auto& [key, thumbnail] : thumbnails) {
    if (!thumbnail.failure.empty()) unshown.push_back({data.samples[key.first].name(), thumbnail.failure});
  }
  add({"Files that could not be read", "", {file_table(data.skipped)}});
  add({"Pictures that could not be shown",
       "They count in the results, and their names stand in their place above.",
       {file_table(unshown)}});
  return fill_template("page.html", {{"title", document.title},
                                     {"data", data.source},
                                     {"model", document.model_name},
                                     {"sections", std::move(sections)},
                                     {"version", std::string(release())}});
}

}  // namespace svmtool
