#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/phrases.hpp"
#include "data/labels.hpp"
#include "report/html/figures.hpp"
#include "report/html/pages.hpp"
#include "report/json/detection_json.hpp"
#include "report/json/documents.hpp"
#include "report/text/cv_wording.hpp"
#include "report/text/detection_text.hpp"
#include "report/text/text.hpp"
#include "report/text/wording.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/error.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/inspect.hpp"
#include "svmtool/model.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

namespace svmtool {
namespace {

[[noreturn]] void refuse_format(std::string_view subject) {
  throw UsageError(fmt::format("the {} report does not come in that format", subject));
}

/// Throws unless `records` are about samples that `data` has.
template <class Records>
void require_samples(const Features& data, const Records& records) {
  if (std::ranges::all_of(records, [&](const auto& record) { return record.sample < data.samples.size(); })) return;
  throw UsageError("the result is about other data");
}

}  // namespace

std::string report(const Features& data, const CvResult& result, Format format,
                   const std::vector<std::string>& data_words) {
  const CvReport whole(data, result, data_words);
  if (format == Format::Svg) refuse_format("cross-validation");
  return format == Format::Json ? cv_json(whole) : format == Format::Html ? cv_html(whole) : cv_text(whole, format);
}

std::string report(const Features& data, const Evaluation& evaluation, Format format) {
  require_samples(data, evaluation.outcomes);
  if (format == Format::Svg) refuse_format("evaluation");
  if (format == Format::Json) return eval_json(data, evaluation);
  return format == Format::Html ? eval_html(data, evaluation) : eval_text(data, evaluation, format);
}

std::string report(const Inspection& inspection, Format format) {
  if (format == Format::Svg) refuse_format("evaluation");
  if (format == Format::Json) return inspection_json(inspection);
  return format == Format::Html ? inspection_html(inspection) : inspection_text(inspection, format);
}

std::string report(const Features& data, const Audit& audit, Format format) {
  require_samples(data, audit.suspects);
  const auto is_there = [&](const DuplicateGroup& group) { return group.samples.back() < data.samples.size(); };
  if (!std::ranges::all_of(audit.duplicates, is_there)) throw UsageError("the result is about other data");
  if (format == Format::Table) return audit_text(data, audit);
  if (format == Format::Json) return audit_json(data, audit);
  if (format == Format::Html) return audit_html(data, audit);
  refuse_format("audit");
}

std::string report(const Model& model, Format format) {
  if (format == Format::Table) return model_text(model);
  if (format == Format::Json) return model.finds_defects() ? good_parts_json(model) : model_json(model);
  refuse_format("model");
}

std::string report(const Features& data, const Trained& trained) { return training_text(trained, data); }

std::string report(const TrainedOnGoodParts& trained) { return training_text(trained); }

std::string report(const Features& data) {
  return fmt::format("{}, {} each", data_summary(data, number_classes(data.samples).classes.size()),
                     count_of(data.space.dimensions(), "feature"));
}

std::string report(const Features& rows, const GramResult& result, Format format) {
  if (format == Format::Table) return gram_text(rows, result);
  if (format == Format::Json) return gram_json(rows, result);
  refuse_format("kernel check");
}

std::string report(const Features& points, const DecisionMaps& plane, Format format) {
  if (format == Format::Table) return boundary_text(points, plane);
  if (format == Format::Svg) return boundary_svg(points, plane);
  refuse_format("boundary");
}

}  // namespace svmtool
