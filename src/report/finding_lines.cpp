#include "report/finding_lines.hpp"

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "base/phrases.hpp"
#include "io/csv.hpp"
#include "model/good_parts.hpp"
#include "report/json/detection_json.hpp"
#include "report/json/values.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

const char* label_of(const Prediction& prediction) { return prediction.best == kDefect ? "defect" : "good"; }

std::string finding_row(std::string_view label, std::string_view score, std::string_view rest) {
  return fmt::format("{:<7}  {:>6}  {}\n", label, score, rest);
}

/// "60x48+120+300", as ImageMagick takes it.
std::vector<std::string> geometries(const Finding& finding) {
  std::vector<std::string> boxes;
  boxes.reserve(finding.regions.size());
  for (const auto& [box, score] : finding.regions)
    boxes.push_back(fmt::format("{}x{}+{}+{}", box.width, box.height, box.x, box.y));
  return boxes;
}

std::string failure_line(const Sample& sample, const std::string& reason, Format format) {
  if (format == Format::Csv) return csv_line(std::vector<std::string>{sample.name(), "", "", "", "", reason});
  if (format != Format::Json) return finding_row("(error)", "-", printable(sample.name() + ": " + reason));
  OrderedJson line = location_json(sample);
  line["error"] = as_utf8(reason);
  return json_text(line);
}

}  // namespace

std::string finding_header(Format format) {
  if (format == Format::Json) return "";
  return format == Format::Csv ? csv_line(std::vector<std::string>{"path", "label", "score", "regions", "map", "error"})
                               : finding_row("label", "score", "path");
}

std::string finding_line(const Answer& answer, Format format) {
  const Prediction& prediction = answer.prediction;
  if (prediction.failure) return failure_line(answer.sample, prediction.failure->what(), format);
  if (!prediction.finding) throw UsageError("the answer is not that of a good-parts model");
  const Finding& finding = *prediction.finding;
  if (format == Format::Csv) {
    return csv_line(std::vector<std::string>{answer.sample.name(), label_of(prediction), fmt::to_string(finding.score),
                                             join(geometries(finding), " "), answer.map, ""});
  }
  if (format != Format::Json) {
    const std::string places = finding.regions.empty() ? "" : "  at " + list_some(geometries(finding));
    return finding_row(label_of(prediction), fmt::format("{:.2f}", finding.score),
                       printable(answer.sample.name()) + places);
  }
  OrderedJson line = location_json(answer.sample);
  line["label"] = label_of(prediction);
  add_finding_json(finding, line);
  if (!answer.map.empty()) line["map"] = as_utf8(answer.map);
  return json_text(line);
}

}  // namespace svmtool
