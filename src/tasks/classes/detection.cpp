#include "tasks/classes/detection.hpp"

#include "base/phrases.hpp"
#include "document/square_plot.hpp"
#include "learning/intervals.hpp"
#include "learning/threshold.hpp"

namespace svmtool {
namespace {

std::string detection_summary(const Detection& detection, std::span<const std::string> classes) {
  if (!detection.auroc) return "";
  if (!detection.positive) {
    return fmt::format(
        "AUROC {} %. The recall of {} is {} %, and that of {} is {} %. For misses, false alarms and other thresholds, "
        "name the class to look out for with --positive.",
        percent(*detection.auroc, 2), classes[0], percent(detection.recalls[0].value_or(0)), classes[1],
        percent(detection.recalls[1].value_or(0)));
  }
  return fmt::format("AUROC {} %. With {} as the positive class, the miss rate is {} % and the false-alarm rate {} %.",
                     percent(*detection.auroc, 2), classes[*detection.positive],
                     percent(detection.miss_rate.value_or(0)), percent(detection.false_alarm_rate.value_or(0)));
}

Plot roc_plot(const Detection& detection, const Roc& roc) {
  SquarePlot curve{"ROC curve", "false alarms %", "caught %"};
  curve.note = fmt::format("AUROC {} %", percent(roc.auroc, 2));
  curve.dots = {{{100 * detection.false_alarm_rate.value_or(0), 100 - 100 * detection.miss_rate.value_or(0)}, 5, true}};
  Table numbers{{"threshold", "false_alarm_rate", "miss_rate"}};
  for (const RocPoint& point : roc.points) {
    numbers.rows.push_back({exact(point.threshold), exact(point.false_alarm_rate), exact(point.miss_rate)});
    curve.line.emplace_back(100 * point.false_alarm_rate, 100 - 100 * point.miss_rate);
  }
  return {"roc", square_plot_svg(curve), numbers};
}

/// Advises to keep the model's own threshold, unless another makes clearly fewer mistakes.
std::string threshold_advice(const Detection& own, const Roc& roc) {
  const auto mistakes = [](const RocPoint& point) { return point.miss_rate + point.false_alarm_rate; };
  const RocPoint best = std::ranges::min(operating_points(roc), {}, mistakes);
  const double now = own.miss_rate.value_or(0) + own.false_alarm_rate.value_or(0);
  return fmt::format("If a miss and a false alarm are as bad, {}; if a miss is worse, go lower.",
                     mistakes(best) < 0.8 * now - 0.01 ? fmt::format("use --threshold {}", best.threshold)
                                                       : "keep the model's threshold");
}

Table operating_table(const Roc& roc) {
  Table table{{"threshold", "false alarms %", "misses %"},
              "lrr",
              {},
              "Other thresholds. One that is chosen from this table will do a little worse on new data."};
  for (const RocPoint& point : operating_points(roc)) {
    table.rows.push_back(
        {fmt::format("--threshold {}", point.threshold), percent(point.false_alarm_rate), percent(point.miss_rate)});
  }
  return table;
}

OrderedJson points_json(const std::vector<RocPoint>& points) {
  OrderedJson list = OrderedJson::array();
  for (const RocPoint& point : points) {
    list.push_back(
        {{"threshold", point.threshold}, {"false_alarm_rate", point.false_alarm_rate}, {"miss_rate", point.miss_rate}});
  }
  return list;
}

}  // namespace

Detection detection_of(std::span<const Outcome> outcomes, std::optional<ClassId> positive) {
  const ClassId scored = positive.value_or(1);
  std::vector<ScoreCount> tallies;
  Confusion confusion(2, 2);
  for (const Outcome& each : outcomes) {
    const ClassOutcome& outcome = each.of_class();
    if (!outcome.label || !outcome.score) continue;
    const double is_positive = *outcome.label == scored ? 1 : 0;
    tallies.push_back({scored == 0 ? *outcome.score : -*outcome.score, is_positive, 1 - is_positive});
    ++confusion(*outcome.label, outcome.predicted);
  }
  const auto share_called = [&](ClassId label, ClassId predicted) {
    const std::size_t count = confusion(label, 0) + confusion(label, 1);
    return count == 0 ? std::nullopt : std::optional(share(confusion(label, predicted), count));
  };
  Detection detection{.positive = positive, .recalls = {share_called(0, 0), share_called(1, 1)}};
  std::optional<Roc> roc = roc_curve(std::move(tallies));
  if (roc) detection.auroc = roc->auroc;
  if (!positive) return detection;
  detection.miss_rate = share_called(scored, 1 - scored);
  detection.false_alarm_rate = share_called(1 - scored, scored);
  detection.roc = std::move(roc);
  return detection;
}

void describe_detection(const Trial& trial, bool with_summary, Document& document) {
  if (trial.classes.size() != 2) return;
  const Detection detection = detection_of(trial.outcomes, trial.positive);
  if (!detection.auroc) return;
  document.section("Misses against false alarms", "", Section::NextSteps);
  if (!detection.positive || !detection.roc)
    return document.add(Paragraph{detection_summary(detection, trial.classes)});
  const std::string& positive = trial.classes[*detection.positive];
  document.sections.back().lead =
      fmt::format("The curve shows what every threshold would catch of {}, and the dot what the model's own does.",
                  in_quotes(positive));
  const Roc& roc = *detection.roc;
  document.illustrate([&] { return roc_plot(detection, roc); });
  Table table = operating_table(roc);
  if (with_summary) {
    table.caption = fmt::format("{} {} Give it with --positive {}.", detection_summary(detection, trial.classes),
                                table.caption, positive);
  }
  table.caption += ' ' + threshold_advice(detection, roc);
  document.add(table);
}

void add_detection_json(const Trial& trial, OrderedJson& object) {
  if (trial.classes.size() != 2) return;
  const Detection detection = detection_of(trial.outcomes, trial.positive);
  const std::optional<Roc>& roc = detection.roc;
  object.update({{"positive", trial.positive ? OrderedJson(as_utf8(trial.classes[*trial.positive])) : OrderedJson()},
                 {"auroc", or_null(detection.auroc)},
                 {"average_precision", roc ? OrderedJson(roc->average_precision) : OrderedJson()},
                 {"miss_rate", or_null(detection.miss_rate)},
                 {"false_alarm_rate", or_null(detection.false_alarm_rate)},
                 {"operating_points", roc ? points_json(operating_points(*roc)) : OrderedJson::array()},
                 {"roc", roc ? points_json(roc->points) : OrderedJson::array()}});
}

void add_detection_json(const ModelTest& test, const ClassIntervals& intervals, OrderedJson& object) {
  if (test.classes.size() != 2) return;
  add_detection_json(test, object);
  const std::optional<ClassId> positive = test.positive;
  object["miss_rate_interval"] = interval_json(positive ? intervals.by_class[*positive] : std::nullopt);
  object["false_alarm_rate_interval"] = interval_json(positive ? intervals.by_class[1 - *positive] : std::nullopt);
}

nlohmann::json stored_alarm(const Alarm& alarm) {
  nlohmann::json field{{"positive", alarm.positive}, {"threshold", alarm.threshold}, {"held_out", alarm.held_out}};
  if (alarm.rate) field["rate"] = *alarm.rate;
  if (alarm.false_alarms) field["false_alarms"] = *alarm.false_alarms;
  return field;
}

Alarm read_alarm(const nlohmann::json& field, const ContainerReader& reader) {
  const Alarm alarm{.positive = static_cast<ClassId>(reader.count(field.at("positive"), 0, 1)),
                    .threshold = field.at("threshold"),
                    .rate = field.contains("rate") ? std::optional(reader.positive(field["rate"])) : std::nullopt,
                    .held_out = reader.count(field.at("held_out"), 0, SIZE_MAX),
                    .false_alarms = field.contains("false_alarms") ? std::optional(field["false_alarms"].get<double>())
                                                                   : std::nullopt};
  reader.require(std::isfinite(alarm.threshold) && alarm.rate.value_or(0) < 1, "its threshold is out of range");
  return alarm;
}

std::string alarm_text(const Alarm& alarm, std::span<const std::string> classes, const char* mistakes,
                       const char* sample) {
  std::string text = fmt::format("{} above a score of {}", classes[alarm.positive], short_number(alarm.threshold));
  if (!alarm.rate) return text;
  text += fmt::format(", {} for {} % {} on {}", alarm.held_out < samples_to_promise(*alarm.rate) ? "estimated" : "set",
                      short_number(100 * *alarm.rate), mistakes, count_of(alarm.held_out, sample));
  if (alarm.false_alarms) text += fmt::format(", which costs {} % false alarms", percent(*alarm.false_alarms));
  return text;
}

OrderedJson alarm_json(const Alarm& alarm, std::span<const std::string> classes, const char* rate_key) {
  return {{"positive", as_utf8(classes[alarm.positive])},
          {"threshold", alarm.threshold},
          {rate_key, or_null(alarm.rate)},
          {"held_out", alarm.held_out}};
}

}  // namespace svmtool
