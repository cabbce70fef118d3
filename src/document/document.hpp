#pragma once

#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "document/table.hpp"
#include "svmtool/features.hpp"

// A result as a value: paragraphs, figures, tables, plots and galleries. Tasks and reports fill a Document, and two
// renderers print it, as text and as a page. Neither renderer knows what the result is about.
namespace svmtool {

struct Paragraph {
  enum Style { Plain, Headline, Note };

  std::string text;
  Style style = Plain;
  bool stands_alone = false;  ///< In Markdown and LaTeX it does not become the caption of a table.
};

/// Named values, one on each line.
using Figures = std::vector<std::pair<std::string, std::string>>;

struct Plot {
  std::string name;      ///< The stem of its files, such as "confusion".
  std::string svg;       ///< Valid as a file, and inside a page.
  Table numbers;         ///< What the plot shows, unrounded.
  bool scrolls = false;  ///< On a narrow screen it keeps its size, where other plots shrink.
};

/// The most tiles on one page. Each report divides them among its sections.
constexpr std::size_t kMaxTiles = 1000;
/// Heat maps are larger, so that a small defect shows, and a page has fewer of them.
constexpr std::size_t kMaxMapTiles = kMaxTiles / 4;
/// The tiles of one short list, such as the worst mistakes.
constexpr std::size_t kListTiles = 24;
/// The most files that a page lists as unreadable.
constexpr std::size_t kMaxSkippedListed = 200;

/// A sample's thumbnail and name.
struct Tile {
  std::size_t sample = 0;
  std::string caption;
  std::string detail;
  /// If set, draws the thumbnail in the place of the plain image. Its argument is the longest side allowed.
  std::function<cv::Mat(int)> draw{};
  /// If set, it draws the image with marks on it, which the page's switch shows.
  std::function<cv::Mat(int)> marked{};
  std::string about_marks{};   ///< A caption that goes with the marks.
  std::vector<Tile> beside{};  ///< Other samples to compare it with. They do not count towards a gallery's budget.
};

struct Gallery {
  std::string title;
  std::vector<Tile> tiles;   ///< The most telling tile comes first.
  std::string anchor;        ///< The gallery's HTML id, if a plot links to it.
  std::size_t unlisted = 0;  ///< How many more samples belong to the gallery than `tiles` has.
};

/// Galleries of one kind, and how many tiles they may show.
struct Galleries {
  enum Layout {
    Stacked,
    SideBySide,
    HeatMaps,  ///< Larger tiles, under the scale of their colours. Their marks show from the start.
    Large,     ///< Like HeatMaps, without the colour scale.
    Linked,    ///< Each gallery is hidden until a link in the plot above is followed.
  };

  std::vector<Gallery> galleries;
  std::size_t budget = kListTiles;  ///< The most tiles in all. Every gallery shows one before any shows two.
  std::size_t most_each = budget;   ///< The most tiles of one gallery.
  Layout layout = Stacked;
};

struct ShellCommand {
  std::string purpose;
  std::string line;
};

using Element = std::variant<Paragraph, Figures, Table, Plot, Galleries, ShellCommand>;

/// Only an HTML page shows the heading and the lead. It leaves out a section that has nothing to show.
struct Section {
  /// A page has its sections in this order, after the headlines. Text has them as they were added.
  enum Part { Mistakes, NextSteps, Details };

  std::string heading;
  std::string lead;  ///< How to read what follows.
  Part part = Details;
  std::vector<Element> elements{};
};

struct Document {
  /// The format that the document will be rendered in: Html, Svg for its plots as files, or any format of text.
  Format format = Format::Table;
  std::string title;
  std::string model_name;
  /// The samples that the tiles show, and the files that could not be read. Their vectors are not needed.
  const Features* data = nullptr;
  Table numbers;  ///< The main result, unrounded, which is all that CSV gives.
  std::vector<Section> sections{1};

  [[nodiscard]] bool is_illustrated() const { return format == Format::Html || format == Format::Svg; }

  void section(std::string heading, std::string lead = "", Section::Part part = Section::Details) {
    sections.push_back({std::move(heading), std::move(lead), part});
  }
  void add(Element element) { sections.back().elements.push_back(std::move(element)); }
  /// Adds what `make` returns, unless the document is text, which is then spared the work.
  void illustrate(const std::function<Element()>& make) {
    if (is_illustrated()) add(make());
  }
  /// Adds an element that only text formats have, in the place of an illustration.
  void add_to_text(Element element) {
    if (!is_illustrated()) add(std::move(element));
  }
};

/// The document in its own format, which is not Svg.
std::string render(const Document& document);

/// Each plot as an SVG file that stands alone, and its numbers as a CSV file.
std::vector<Output> figure_files(const Document& document);

/// One page of under 10 MB that needs no other file and no network. It reads the images of its tiles.
std::string render_page(const Document& document);

}  // namespace svmtool
