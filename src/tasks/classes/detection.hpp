#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "learning/head.hpp"
#include "learning/roc.hpp"
#include "tasks/classes/metrics.hpp"

// Two classes, of which one is looked out for: its misses, the false alarms, and the threshold between them.
namespace svmtool {

/// How well one of two classes is detected. A figure is unset if it lacks the samples.
struct Detection {
  /// The positive class, if the options or the model name one. Without it nothing says which mistakes are misses, so
  /// there are neither rates nor a curve.
  std::optional<ClassId> positive;
  std::optional<double> miss_rate;  ///< Both rates are those of the model's own threshold.
  std::optional<double> false_alarm_rate;
  std::optional<Roc> roc;
  std::optional<double> auroc{};                   ///< It is the same whichever class is positive.
  std::array<std::optional<double>, 2> recalls{};  ///< Each class's recall.
};

/// Measures a two-class model on those `outcomes` whose class it knows.
Detection detection_of(std::span<const Outcome> outcomes, std::optional<ClassId> positive);

/// Adds the ROC curve, and a table of thresholds to choose from. `with_summary` also says what the model's own
/// threshold does. Nothing is added unless the trial has two classes, with samples of both.
void describe_detection(const Trial& trial, bool with_summary, Document& document);
void add_detection_json(const Trial& trial, OrderedJson& object);
/// Adds the figures of detection for a stored model, with the intervals of the two rates.
void add_detection_json(const ModelTest& test, const ClassIntervals& intervals, OrderedJson& object);

/// An Alarm in the header of a model file.
nlohmann::json stored_alarm(const Alarm& alarm);
Alarm read_alarm(const nlohmann::json& field, const ContainerReader& reader);

/// "defect above a score of 1, set for 5 % `mistakes` on 59 `samples`"
std::string alarm_text(const Alarm& alarm, std::span<const std::string> classes, const char* mistakes,
                       const char* sample);
OrderedJson alarm_json(const Alarm& alarm, std::span<const std::string> classes, const char* rate_key);

}  // namespace svmtool
