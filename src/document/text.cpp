#include <fmt/format.h>

#include "base/phrases.hpp"
#include "document/document.hpp"
#include "svmtool/names.hpp"

// A Document as text: for a terminal, or in Markdown, LaTeX or CSV.
namespace svmtool {
namespace {

std::string terminal_text(const Element& element) {
  if (const auto* paragraph = std::get_if<Paragraph>(&element)) return render_paragraph(paragraph->text, Format::Table);
  if (const auto* table = std::get_if<Table>(&element)) return render(*table, Format::Table);
  if (const auto* command = std::get_if<ShellCommand>(&element))
    return fmt::format("{}:  {}\n", command->purpose, printable(command->line));
  std::string text;
  for (const auto& [name, value] : std::get<Figures>(element))
    text += fmt::format("{:<18}{}\n", name, wrap(printable(value), 82, 18));
  return text;
}

/// A blank line separates the elements, but notes that follow each other stay together.
std::string render_for_terminal(const Document& document) {
  std::string text;
  bool follows_note = false;
  for (const Section& section : document.sections) {
    for (const Element& element : section.elements) {
      const auto* paragraph = std::get_if<Paragraph>(&element);
      const bool is_note = paragraph != nullptr && paragraph->style == Paragraph::Note;
      text += (text.empty() || (is_note && follows_note) ? "" : "\n") + terminal_text(element);
      follows_note = is_note;
    }
  }
  return text;
}

/// Tables are pasted into papers one by one, so the paragraphs before and beside a table become its caption.
std::string render_for_paper(const Document& document) {
  std::vector<std::string> parts;
  std::vector<std::string> sentences;
  for (const Section& section : document.sections) {
    for (const Element& element : section.elements) {
      const auto* paragraph = std::get_if<Paragraph>(&element);
      if (paragraph == nullptr) continue;
      if (paragraph->stands_alone) parts.push_back(render_paragraph(paragraph->text, document.format));
      if (!paragraph->stands_alone) sentences.push_back(paragraph->text);
    }
    for (const Element& element : section.elements) {
      if (!std::holds_alternative<Table>(element)) continue;
      Table table = std::get<Table>(element);
      if (!table.caption.empty()) sentences.push_back(table.caption);
      table.caption = join(std::exchange(sentences, {}), " ");
      parts.push_back(render(table, document.format));
    }
  }
  if (!sentences.empty()) parts.push_back(render_paragraph(join(sentences, " "), document.format));
  return join(parts, "\n");
}

}  // namespace

std::string render(const Document& document) {
  if (document.format == Format::Html) return render_page(document);
  if (document.format == Format::Csv) return render(document.numbers, Format::Csv);
  return document.format == Format::Table ? render_for_terminal(document) : render_for_paper(document);
}

std::vector<Output> figure_files(const Document& document) {
  std::vector<Output> files;
  for (const Section& section : document.sections) {
    for (const Element& element : section.elements) {
      const auto* plot = std::get_if<Plot>(&element);
      if (plot == nullptr) continue;
      files.push_back({plot->name + ".svg", plot->svg, OutputKind::Figure});
      files.push_back({plot->name + ".csv", render(plot->numbers, Format::Csv), OutputKind::FigureNumbers});
    }
  }
  return files;
}

}  // namespace svmtool
