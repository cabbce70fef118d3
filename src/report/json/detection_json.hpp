#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/json/values.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"

// The JSON of models that detect one class: two-class models, and good-parts models.
namespace svmtool {

/// Adds the curve and the rates, if there is a `detection`.
void add_detection_json(const std::optional<Detection>& detection, std::span<const std::string> classes,
                        OrderedJson& object);
/// Adds the model's threshold and what it was chosen for, if it has one.
void add_alarm_json(const Model& model, OrderedJson& object);
void add_finding_json(const Finding& finding, OrderedJson& object);

std::string inspection_json(const Inspection& result);
std::string good_parts_json(const Model& model);

}  // namespace svmtool
