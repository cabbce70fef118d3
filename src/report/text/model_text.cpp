#include <fmt/format.h>

#include <array>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "base/phrases.hpp"
#include "features/feature_space.hpp"
#include "model/model.hpp"
#include "report/text/table.hpp"
#include "report/text/text.hpp"
#include "report/text/wording.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/image.hpp"
#include "svmtool/model.hpp"
#include "svmtool/names.hpp"
#include "svmtool/network.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

namespace svmtool {
namespace {

std::string field(std::string_view name, const std::string& value) {
  return fmt::format("{:<18}{}\n", name, wrap(printable(value), 82, 18));
}

std::string features_text(const FeatureSpace& space) {
  const std::string parts = join(space.descriptors(), "+");
  std::string text = fmt::format("{}{}, {}", space.name, parts == space.name ? "" : " = " + parts,
                                 count_of(space.dimensions(), "value"));
  if (!space.extractor) return text;
  const DecodeOptions& decode = space.extractor->decode;
  text += fmt::format(", from images of at most {} pixels a side", decode.max_side);
  if (const auto& range = decode.ranges.integer)
    text += fmt::format("; deep images span {} to {}", range->low, range->high);
  if (const auto& range = decode.ranges.floating)
    text += fmt::format("; float images span {} to {}", range->low, range->high);
  return text;
}

std::string network_fields(const FeatureSpace& space) {
  const NetworkSettings* network = network_of(space);
  if (network == nullptr) return "";
  return field("network",
               fmt::format("{}, at {} pixels a side, in {}{}", network->name, network->side,
                           precision_name(network->precision), network->weights ? ", inside the model" : "")) +
         field("its SHA-256", network->sha256);
}

std::string pipeline_fields(const Model& model) {
  const TrainingRecord& record = model.record();
  const std::array point{GridPoint{.kernel = model.kernel(), .cost = record.cost, .mix = record.mix}};
  return field("features",
               features_text(model.space()) + (classifier_of(model).weighting.standardizes() ? "; standardised" : "")) +
         network_fields(model.space()) +
         field("kernel", fmt::format("{}, {}", model.kernel().type->name, parameter_ranges(point))) +
         field("validation error",
               percent(record.validation_error, 2) + (record.balanced ? " %, with classes balanced" : " %")) +
         field("support vectors", fmt::format("{}, found by {}{}", classifier_of(model).support_vectors.rows(),
                                              record.solver == "blocks" ? "exact training in blocks" : record.solver,
                                              classifier_of(model).converged() ? "" : ", which did not converge"));
}

Table candidate_table(const TrainingSummary& summary) {
  Table table{{"features", "kernel", "validation error %", "best parameters"}, "llrl"};
  for (const Candidate& candidate : summary.candidates) {
    table.rows.push_back({candidate.features, std::string(candidate.point.kernel.type->name),
                          percent(candidate.point.validation_error, 2), parameter_ranges({&candidate.point, 1})});
  }
  return table;
}

}  // namespace

std::string model_text(const Model& model) {
  const std::vector<std::size_t>& sizes = model.record().class_sizes;
  Table classes{{"class", "trained on"}, "lr"};
  for (std::size_t c = 0; c < sizes.size(); ++c) classes.rows.push_back({model.classes()[c], std::to_string(sizes[c])});
  const std::size_t samples = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  return field("trained on",
               fmt::format("{} in {}, by svmtool {} with seed {}",
                           count_of(samples, model.space().extractor ? "image" : "sample"),
                           count_of(sizes.size(), "class"), model.record().release, model.record().seed)) +
         pipeline_fields(model) + '\n' + render(classes, Format::Table);
}

std::string training_text(const Trained& trained, const Features& data) {
  const TrainingSummary& summary = trained.summary;
  std::string text = summary.candidates.size() > 1 ? render(candidate_table(summary), Format::Table) + '\n' : "";
  text += field("trained on", data_summary(data, trained.model.classes().size())) + pipeline_fields(trained.model);
  if (summary.search_samples > 0 && summary.search_samples < data.samples.size()) {
    text += field("search", fmt::format("on a stratified subsample of {}, so the validation error runs high",
                                        count_of(summary.search_samples, data.noun())));
  }
  if (summary.calibration_samples < data.samples.size()) {
    text += field("calibration", fmt::format("on {} while held out, with {} % error",
                                             count_of(summary.calibration_samples, data.noun()),
                                             percent(summary.calibration_error, 2)));
  }
  return text;
}

}  // namespace svmtool
