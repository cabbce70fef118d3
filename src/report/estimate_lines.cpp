#include "report/estimate_lines.hpp"

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "io/csv.hpp"
#include "report/json/outcome_json.hpp"
#include "report/json/values.hpp"
#include "report/text/wording.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

std::string estimate_row(std::string_view value, std::string_view interval, std::string_view rest) {
  return fmt::format("{:>10}  {:>22}  {}\n", value, interval, rest);
}

}  // namespace

std::string estimate_header(Format format) {
  if (format == Format::Json) return "";
  return format == Format::Csv ? csv_line(std::vector<std::string>{"path", "value", "low", "high", "error"})
                               : estimate_row("value", "90 % interval", "path");
}

std::string estimate_line(const Answer& answer, Format format) {
  const std::string name = answer.sample.name();
  OrderedJson line = location_json(answer.sample);
  if (const std::optional<Error>& failure = answer.prediction.failure) {
    if (format == Format::Csv) return csv_line(std::vector<std::string>{name, "", "", "", failure->what()});
    line["error"] = as_utf8(failure->what());
    return format == Format::Json ? json_text(line)
                                  : estimate_row("(error)", "-", printable(name + ": " + failure->what()));
  }
  if (!answer.prediction.estimate) throw UsageError("the answer is not that of a regression");
  const auto& [value, interval] = *answer.prediction.estimate;
  if (format == Format::Csv) {
    return csv_line(std::vector<std::string>{name, fmt::to_string(value), fmt::to_string(interval.low),
                                             fmt::to_string(interval.high), ""});
  }
  if (format != Format::Json)
    return estimate_row(number_to(value, interval.high - interval.low), range_text(interval), printable(name));
  line["value"] = value;
  line["interval"] = interval_json(interval);
  return json_text(line);
}

}  // namespace svmtool
