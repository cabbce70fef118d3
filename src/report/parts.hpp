#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/phrases.hpp"
#include "learning/head.hpp"
#include "learning/outcome.hpp"

// What the reports share.
namespace svmtool {

/// Throws a UsageError that names the report's `subject`, unless `format` is one of `allowed`.
inline void require_format(Format format, std::initializer_list<Format> allowed, std::string_view subject) {
  if (std::ranges::count(allowed, format) == 0)
    throw UsageError(fmt::format("the {} report does not come in that format", subject));
}

/// The formats of a report that has tables and a page.
constexpr std::initializer_list<Format> kAllButSvg{Format::Table,    Format::Json,  Format::Csv,
                                                   Format::Markdown, Format::Latex, Format::Html};

/// Throws a UsageError unless the result `fits` the data that came with it.
inline void require_own_data(bool fits) {
  if (!fits) throw UsageError("the result is about other data");
}

/// "photos.model: deep features, log kernel, from 1000 training samples"
inline std::string model_line(const Model& model) {
  const Head& head = *model.contents().head;
  return fmt::format("{}{}{}, from {}", model.source(), model.source().empty() ? "" : ": ",
                     head.short_name(model.space()),
                     count_of(head.training_samples(model.contents().record), "training sample"));
}

/// What to type for fewer mistakes, if the features of `space` are the default's. Otherwise it is empty.
inline std::string colour_alone_text(const FeatureSpace& space) {
  if (space.name != "rgb" || !space.extractor || space.extractor->tile == 1) return "";
  return "This used colour alone. For far fewer mistakes, add --features deep, or --features auto for the fewest; "
         "--features rich needs no download.";
}

/// Where the sample is, its true target, and the model's answer.
inline OrderedJson outcome_json(const Outcome& outcome, const Features& data, const Trial& trial) {
  OrderedJson entry = location_json(data.samples[outcome.sample]);
  entry["label"] = target_json(data.samples[outcome.sample].target);
  entry["predicted"] = target_json(answer_of(outcome, trial.classes));
  return entry;
}

}  // namespace svmtool
