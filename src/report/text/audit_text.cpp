#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "base/phrases.hpp"
#include "data/labels.hpp"
#include "report/text/table.hpp"
#include "report/text/text.hpp"
#include "report/text/wording.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/features.hpp"
#include "svmtool/report.hpp"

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

Table duplicate_table(const Features& data, const Audit& audit) {
  Table table{{"group", "kind", "label", data.noun()}, "rlll", {}, "Duplicates"};
  for (std::size_t g = 0; g < audit.duplicates.size(); ++g) {
    const DuplicateGroup& group = audit.duplicates[g];
    const std::string kind =
        fmt::format("{}{}", group.exact ? "exact" : "near", group.crosses_classes ? ", across classes" : "");
    for (const std::size_t i : group.samples) {
      const bool first = i == group.samples.front();
      table.rows.push_back(
          {first ? std::to_string(g + 1) : "", first ? kind : "", data.samples[i].label(), data.samples[i].name()});
    }
  }
  return table;
}

Table suspect_table(const Features& data, const Audit& audit) {
  Table table{{"label", "its chance %", "suggested", "its chance %", data.noun()},
              "lrlrl",
              {},
              "Suspect labels, the least probable first. Further down, more are the model's own mistakes."};
  for (const SuspectLabel& suspect : audit.suspects) {
    const Sample& sample = data.samples[suspect.sample];
    table.rows.push_back({sample.label(), percent(suspect.label_probability, 2), suspect.suggested,
                          percent(suspect.confidence), sample.name()});
  }
  return table;
}

Table unreadable_table(const Features& data) {
  Table table{{"file", "reason"}, "ll", {}, "Unreadable files"};
  for (const Skipped& file : data.skipped) table.rows.push_back({file.path, file.reason});
  return table;
}

std::string audit_headline(const Features& data, const Audit& audit) {
  const auto crossing = std::ranges::count(audit.duplicates, true, &DuplicateGroup::crosses_classes);
  return fmt::format(
      "{}: {} of duplicates{}, {}, {}.", data_summary(data, number_classes(data.samples).classes.size()),
      count_of(audit.duplicates.size(), "group"), crossing == 0 ? "" : fmt::format(" ({} across classes)", crossing),
      audit.why_unjudged.empty() ? count_of(audit.suspects.size(), "suspect label") : "labels not judged",
      count_of(data.skipped.size(), "unreadable file"));
}

}  // namespace

std::string audit_text(const Features& data, const Audit& audit) {
  return render_paragraph(audit_headline(data, audit), Format::Table) + audit_section(duplicate_table(data, audit)) +
         audit_section(suspect_table(data, audit)) + audit_section(unreadable_table(data));
}

}  // namespace svmtool
