#include "learning/grid_point.hpp"
#include "learning/task.hpp"
#include "report/parts.hpp"
#include "svmtool/report.hpp"

// What a model holds, and what its training did.
namespace svmtool {

std::string report(const Model& model, Format format) {
  require_format(format, {Format::Table, Format::Json}, "model");
  const Head& head = *model.contents().head;
  const TrainingRecord& record = model.contents().record;
  if (format == Format::Json) {
    OrderedJson object{{"version", record.release},
                       {"classes", names_json(head.classes)},
                       {"samples", head.training_samples(record)},
                       {"features", as_utf8(model.space().name)},
                       {"seed", record.seed}};
    head.add_json(model.contents(), object);
    add_extractor_json(model.space(), object);
    for (const auto& [name, value] : record.options) object["options"][as_utf8(name)] = as_utf8(value);
    return json_text(object, 1);
  }
  Figures figures{{"trained on", fmt::format("{}, by svmtool {} with seed {}", head.trained_on(model.contents()),
                                             record.release, record.seed)}};
  head.add_figures(model.contents(), figures);
  for (const auto& [name, value] : record.options)
    figures.emplace_back(printable(name), value.empty() ? "yes" : printable(value));
  Document document;
  document.add(figures);
  if (const Table classes = head.class_table(record); !classes.rows.empty()) document.add(classes);
  return render(document);
}

std::string report(const Features& data, const Trained& trained) {
  const Trained::Summary& summary = *trained.summary;
  const Model::Contents& model = trained.model.contents();
  const ErrorUnit& unit = model.head->task->unit;
  Table candidates{{"features", "kernel", "validation " + unit.title(), "best parameters"}, "llrl"};
  for (const auto& [features, point] : summary.candidates) {
    candidates.rows.push_back({features, std::string(point.kernel.type->name), unit.text(point.validation_error),
                               parameter_ranges({&point, 1})});
  }
  Figures figures{{"trained on", data_summary(data)}};
  model.head->add_figures(model, figures);
  const std::size_t samples = model.head->training_samples(model.record);
  if (!data.has_regions() && (summary.grouping.groups < data.samples.size() || summary.grouping.uniform > 0))
    figures.emplace_back("kept together", grouping_text(summary.grouping, data.noun(), /*split_was_found=*/false));
  if (!model.record.tuning && summary.search_samples > 0 && summary.search_samples < samples) {
    figures.emplace_back("search", fmt::format("on a stratified subsample of {}, so the validation error runs high",
                                               count_of(summary.search_samples, data.noun())));
  }
  if (!model.record.tuning && summary.calibration_samples < samples) {
    figures.emplace_back("calibration", fmt::format("on {} while held out, with {} {}",
                                                    count_of(summary.calibration_samples, data.noun()),
                                                    unit.amount(summary.calibration_error, 2), unit.noun));
  }
  Document document;
  if (candidates.rows.size() > 1) document.add(candidates);
  document.add(in_brief(figures));
  if (const std::string advice = colour_alone_text(trained.model.space()); !advice.empty())
    document.add(Paragraph{advice});
  return render(document);
}

std::string report(const Features& data) {
  return fmt::format("{}, {} each", data_summary(data), count_of(data.space.dimensions(), "feature"));
}

}  // namespace svmtool
