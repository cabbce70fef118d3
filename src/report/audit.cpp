#include "svmtool/audit.hpp"
#include "data/targets.hpp"
#include "document/wording.hpp"
#include "report/parts.hpp"
#include "svmtool/report.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kSuspectTiles = 200;
constexpr std::size_t kDuplicateTiles = kMaxTiles - kSuspectTiles;

/// Gives text the first rows of `table`, if it has any.
void add_list(Table table, Document& document) {
  constexpr std::size_t kMaxRows = 60;
  if (table.rows.size() > kMaxRows) {
    table.footnote = fmt::format("... and {} more, which --format json lists", table.rows.size() - kMaxRows);
    table.rows.resize(kMaxRows);
  }
  if (!table.rows.empty()) document.add_to_text(table);
}

void describe_duplicates(const Features& data, const Audit& audit, Document& document) {
  Table table{{"group", "kind", "label", data.noun()}, "rlll", {}, "Duplicates"};
  Galleries galleries{{}, kDuplicateTiles, 12, Galleries::SideBySide};
  for (const DuplicateGroup& group : audit.duplicates) {
    const std::string across = group.crosses_classes ? ", across classes" : "";
    Gallery gallery{(group.exact ? "Identical" : "Alike") + across};
    for (const std::size_t i : group.samples) {
      table.rows.push_back({"", "", data.samples[i].label(), data.samples[i].name()});
      gallery.tiles.push_back({i, target_text(data.samples[i].target)});
    }
    std::vector<std::string>& first = table.rows[table.rows.size() - group.samples.size()];
    first[0] = std::to_string(&group - audit.duplicates.data() + 1);
    first[1] = (group.exact ? "exact" : "near") + across;
    // A copy says nothing alone, so there are only as many galleries as can show a pair.
    if (galleries.galleries.size() < kDuplicateTiles / 2) galleries.galleries.push_back(gallery);
  }
  document.section("Duplicates",
                   "Copies on both sides of a split make the error look lower than it is. Copies across classes "
                   "contradict each other, and come first.");
  if (galleries.galleries.size() < audit.duplicates.size())
    document.sections.back().lead += " There are more groups than are shown. The JSON output has them all.";
  add_list(table, document);
  document.illustrate([&] { return galleries; });
}

void describe_suspects(const Features& data, const Audit& audit, Document& document) {
  Table table{{"label", "its chance %", "suggested", "its chance %", data.noun()},
              "lrlrl",
              {},
              "Suspect labels, the least probable first. Further down, more are the model's own mistakes."};
  Gallery gallery;
  for (const SuspectLabel& suspect : audit.suspects) {
    const Sample& sample = data.samples[suspect.sample];
    table.rows.push_back({sample.label(), percent(suspect.label_probability, 2), suspect.suggested,
                          percent(suspect.confidence), sample.name()});
    gallery.tiles.push_back(
        {suspect.sample, fmt::format("{} → {}", sample.label(), suspect.suggested),
         fmt::format("{} % → {} %", percent(suspect.label_probability), percent(suspect.confidence))});
  }
  document.section(
      "Suspect labels",
      fmt::format("Given label → suggested label, with the probability of each from a model that did not see "
                  "the {0}. The least likely labels come first. Look before you relabel: an unusual {0} is "
                  "suspected too.",
                  data.noun()));
  add_list(table, document);
  document.illustrate([&] { return Galleries{{gallery}, kSuspectTiles}; });
}

std::string shortcut_text(const Shortcut& shortcut) {
  const char* advice = shortcut.source == "borders"
                           ? "That is natural for scenes and textures. But if the class is a thing in the middle, a "
                             "model may learn the background instead: take every class against the same backgrounds."
                       : shortcut.source == "sizes"
                           ? "That is natural if each is cut to the size of its object. Otherwise the classes come "
                             "from different sources, and a model may learn those."
                           : "So the classes come from different sources, and a model may learn the traces of "
                             "compression: save all in one way, from the originals.";
  return fmt::format("The images' {} alone give the class {} % of the time, where chance is {} %. {}",
                     shortcut.source == "formats" ? "file formats" : shortcut.source, percent(shortcut.accuracy, 0),
                     percent(shortcut.chance, 0), advice);
}

std::string audit_headline(const Features& data, const Audit& audit) {
  const auto crossing = std::ranges::count(audit.duplicates, true, &DuplicateGroup::crosses_classes);
  return fmt::format(
      "{}: {} of duplicates{}, {}, {}{}.", data_summary(data), count_of(audit.duplicates.size(), "group"),
      crossing == 0 ? "" : fmt::format(" ({} across classes)", crossing),
      audit.why_unjudged.empty() ? count_of(audit.suspects.size(), "suspect label") : "labels not judged",
      count_of(data.skipped.size(), "unreadable file"),
      audit.shortcuts.empty() ? "" : ", " + count_of(audit.shortcuts.size(), "possible shortcut"));
}

OrderedJson labelled_sample_json(const Sample& sample) {
  OrderedJson entry = location_json(sample);
  entry["label"] = as_utf8(target_text(sample.target));
  return entry;
}

std::string audit_json(const Features& data, const Audit& audit) {
  OrderedJson duplicates = OrderedJson::array();
  OrderedJson details = OrderedJson::array();
  for (const DuplicateGroup& group : audit.duplicates) {
    OrderedJson names = OrderedJson::array();
    OrderedJson samples = OrderedJson::array();
    for (const std::size_t i : group.samples) {
      names.push_back(as_utf8(data.samples[i].name()));
      samples.push_back(labelled_sample_json(data.samples[i]));
    }
    duplicates.push_back(names);
    details.push_back({{"exact", group.exact}, {"crosses_classes", group.crosses_classes}, {"samples", samples}});
  }

  OrderedJson suspects = OrderedJson::array();
  for (const SuspectLabel& suspect : audit.suspects) {
    OrderedJson entry = labelled_sample_json(data.samples[suspect.sample]);
    entry["suggested"] = as_utf8(suspect.suggested);
    entry["confidence"] = suspect.confidence;
    entry["label_probability"] = suspect.label_probability;
    suspects.push_back(entry);
  }

  OrderedJson shortcuts = OrderedJson::array();
  for (const Shortcut& one : audit.shortcuts)
    shortcuts.push_back(
        {{"source", one.source}, {"accuracy", one.accuracy}, {"chance", one.chance}, {"text", shortcut_text(one)}});

  const OrderedJson document{{"classes", names_json(number_classes(data.samples).classes)},
                             {"samples", data.samples.size()},
                             {"duplicates", duplicates},
                             {"duplicate_details", details},
                             {"labels_judged", audit.why_unjudged.empty()},
                             {"suspect_labels", suspects},
                             {"shortcuts", shortcuts},
                             {"skipped", skipped_json(data.skipped)}};
  return json_text(document, 1);
}

}  // namespace

std::string report(const Features& data, const Audit& audit, Format format) {
  require_format(format, {Format::Table, Format::Json, Format::Html}, "audit");
  for (const SuspectLabel& suspect : audit.suspects) require_own_data(suspect.sample < data.samples.size());
  for (const DuplicateGroup& group : audit.duplicates) require_own_data(group.samples.back() < data.samples.size());
  if (format == Format::Json) return audit_json(data, audit);
  Document document{format, "Data audit", data.space.name + " features", &data};
  document.add(Paragraph{audit_headline(data, audit), Paragraph::Headline});
  document.illustrate([] { return Paragraph{"No file was changed.", Paragraph::Note}; });
  if (const std::string colour = colour_alone_text(data.space); !colour.empty() && audit.why_unjudged.empty())
    document.add(Paragraph{colour});
  document.section("Shortcuts");
  for (const Shortcut& shortcut : audit.shortcuts) document.add(Paragraph{shortcut_text(shortcut)});
  describe_duplicates(data, audit, document);
  describe_suspects(data, audit, document);
  Table unreadable{{"file", "reason"}, "ll", {}, "Unreadable files"};
  for (const Skipped& file : data.skipped) unreadable.rows.push_back({file.path, file.reason});
  add_list(unreadable, document);
  return render(document);
}

}  // namespace svmtool
