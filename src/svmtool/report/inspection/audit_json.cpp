#include "svmtool/base/text.hpp"
#include "svmtool/report/inspection/audit_report.hpp"
#include "svmtool/report/json_values.hpp"

namespace svmtool {
namespace {

Json labelled_sample_json(const Sample& sample) {
  Json entry = location_json(sample.path, sample.row);
  entry["label"] = as_utf8(sample.label);
  return entry;
}

}  // namespace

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
