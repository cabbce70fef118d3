#include "svmtool/report/inspection/audit_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "svmtool/base/text.hpp"
#include "svmtool/report/json_values.hpp"
#include "svmtool/report/table.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool {
namespace {

std::string audit_section(Table table) {
  constexpr std::size_t kMostRows = 60;
  if (table.rows.empty()) return "";
  const std::size_t hidden = table.rows.size() - std::min(table.rows.size(), kMostRows);
  table.rows.resize(table.rows.size() - hidden);
  return '\n' + render(table, Format::Table) +
         (hidden == 0 ? "" : fmt::format("... and {} more, which --format json lists\n", hidden));
}

Table duplicate_table(const Dataset& data, const Audit& audit) {
  Table table{{"group", "kind", "label", data.noun()}, "rlll", {}, "Duplicates"};
  for (std::size_t g = 0; g < audit.duplicates.size(); ++g) {
    const DuplicateGroup& group = audit.duplicates[g];
    const std::string kind =
        fmt::format("{}{}", group.exact ? "exact" : "near", group.crosses_classes ? ", across classes" : "");
    for (const std::size_t i : group.samples) {
      const bool first = i == group.samples.front();
      table.rows.push_back(
          {first ? std::to_string(g + 1) : "", first ? kind : "", data.samples[i].label, data.samples[i].name()});
    }
  }
  return table;
}

Table suspect_table(const Dataset& data, const Audit& audit) {
  Table table{{"label", "%", "suggested", "%", data.noun()},
              "lrlrl",
              {},
              "Suspect labels, the least probable first. Further down, more are the model's own mistakes."};
  for (const SuspectLabel& suspect : audit.suspects) {
    const Sample& sample = data.samples[suspect.sample];
    table.rows.push_back({sample.label, percent(suspect.label_probability, 2), suspect.suggested,
                          percent(suspect.confidence), sample.name()});
  }
  return table;
}

Table unreadable_table(const Dataset& data) {
  Table table{{"file", "reason"}, "ll", {}, "Unreadable files"};
  for (const Skipped& file : data.skipped) table.rows.push_back({file.path, file.reason});
  return table;
}

std::string audit_headline(const Dataset& data, const Audit& audit) {
  const auto crossing = std::ranges::count(audit.duplicates, true, &DuplicateGroup::crosses_classes);
  return fmt::format(
      "{}: {} of duplicates{}, {}, {}.", data_summary(data, number_classes(data.samples).classes.size()),
      count_of(audit.duplicates.size(), "group"), crossing == 0 ? "" : fmt::format(" ({} across classes)", crossing),
      audit.why_unjudged.empty() ? count_of(audit.suspects.size(), "suspect label") : "labels not judged",
      count_of(data.skipped.size(), "unreadable file"));
}

Json labelled_sample_json(const Sample& sample) {
  Json entry = location_json(sample.path, sample.row);
  entry["label"] = as_utf8(sample.label);
  return entry;
}

}  // namespace

std::string audit_text(const Dataset& data, const Audit& audit) {
  return render_paragraph(audit_headline(data, audit), Format::Table) + audit_section(duplicate_table(data, audit)) +
         audit_section(suspect_table(data, audit)) + audit_section(unreadable_table(data));
}

std::string audit_json(const Dataset& data, const Audit& audit) {
  Json duplicates = Json::array();
  Json details = Json::array();
  for (const DuplicateGroup& group : audit.duplicates) {
    Json names = Json::array();
    Json samples = Json::array();
    for (const std::size_t i : group.samples) {
      names.push_back(as_utf8(data.samples[i].name()));
      samples.push_back(labelled_sample_json(data.samples[i]));
    }
    duplicates.push_back(names);
    details.push_back({{"exact", group.exact}, {"crosses_classes", group.crosses_classes}, {"samples", samples}});
  }

  Json suspects = Json::array();
  for (const SuspectLabel& suspect : audit.suspects) {
    Json entry = labelled_sample_json(data.samples[suspect.sample]);
    entry["suggested"] = as_utf8(suspect.suggested);
    entry["confidence"] = suspect.confidence;
    entry["label_probability"] = suspect.label_probability;
    suspects.push_back(entry);
  }

  const Json document{{"classes", names_json(number_classes(data.samples).classes)},
                      {"samples", data.samples.size()},
                      {"duplicates", duplicates},
                      {"duplicate_details", details},
                      {"labels_judged", audit.why_unjudged.empty()},
                      {"suspect_labels", suspects},
                      {"skipped", skipped_json(data.skipped)}};
  return document.dump(1) + '\n';
}

}  // namespace svmtool
