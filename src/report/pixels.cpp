#include "svmtool/pixels.hpp"

#include <numeric>

#include "base/statistics.hpp"
#include "image/scene.hpp"
#include "pixels/task.hpp"
#include "report/parts.hpp"
#include "tasks/classes/metrics.hpp"

// The frame of the results on pixels, into which the task puts its own parts.
namespace svmtool {
namespace {

/// The paired test of the error of the first row, less that of the second.
PairedTest compare_rows(const PixelStudy& study) {
  struct Sums {
    double wrong = 0;
    double all = 0;
  };
  std::map<std::size_t, std::array<Sums, 2>> units;
  std::array<double, 2> totals{};
  for (std::size_t r = 0; r < 2; ++r) {
    for (const Observation& part : study.task->observe(study.rows[r].test)) {
      units[part.unit][r].wrong += part.value * part.weight;
      units[part.unit][r].all += part.weight;
      totals[r] += part.weight;
    }
  }
  std::vector<Observation> differences;
  for (const auto& [unit, sums] : units) {
    const double weight = (sums[0].all + sums[1].all) / (totals[0] + totals[1]);
    const double difference = sums[0].wrong / std::max(totals[0], 1.0) - sums[1].wrong / std::max(totals[1], 1.0);
    differences.push_back({unit, difference / weight, weight});
  }
  GroupedMean mean = grouped_mean(differences);
  mean.least_step = std::min(mean.least_step, 1 / std::max(totals[0], 1.0));  // A unit differs by whole pixels or dots.
  return paired_test(mean);
}

/// The row that is really better than the other, if there are two and one is.
std::optional<std::size_t> better_row(const PixelEvaluation& result) {
  if (result.rows.size() < 2 || compare_rows(*result.study).p_value >= kSignificance) return std::nullopt;
  return result.rows[0].error < result.rows[1].error ? 0 : 1;
}

std::string pixel_verdict(const PixelEvaluation& result) {
  if (result.rows.size() < 2) return "";
  const PixelStudy& study = *result.study;
  const auto name = [&](std::size_t r) -> std::string {
    return study.folds > 0 ? result.rows[r].features : r == 0 ? "this model" : "the other model";
  };
  const std::optional<std::size_t> better = better_row(result);
  return fmt::format("{}: {} has {} error, and {} {} ({}, from {}).",
                     better ? "The better one is " + name(*better) : "Too close to call", name(0),
                     study.task->unit.amount(result.rows[0].error), name(1),
                     study.task->unit.amount(result.rows[1].error), p_text(compare_rows(study).p_value),
                     count_of(study.units.count, study.units.noun));
}

std::string setting_text(const PixelStudy& study) {
  const std::string units = count_of(study.units.count, study.units.noun);
  std::string text =
      study.folds == 0
          ? fmt::format("The interval rests on {}.", units)
          : fmt::format("{} folds{} hold out {} whole.", study.folds,
                        study.repeats > 1 ? fmt::format(", repeated {} times,", study.repeats) : "", units);
  if (!study.units.are_whole_images()) text += " So the result holds for these images, and will be worse in others.";
  if (study.seen > 0)
    text += fmt::format(" Marks seen in training, and {}: {}.", study.seen_are_left_out ? "left out" : "included",
                        study.seen);
  if (!study.images.skipped.empty()) text += fmt::format(" Unreadable, and skipped: {}.", study.images.skipped.size());
  return text;
}

Table row_table(const PixelEvaluation& result, bool for_people) {
  const PixelStudy& study = *result.study;
  const auto cell = [&](double error) { return for_people ? percent(error, 2) : exact(error); };
  Table table{
      {"features", for_people ? "validation error %" : "validation_error", for_people ? "test error %" : "test_error"},
      "lrr"};
  for (const TaskTraits::Score& score : study.task->scores) {
    table.header.emplace_back(for_people ? score.title : score.key);
    table.alignment += 'r';
  }
  for (std::size_t r = 0; r < result.rows.size(); ++r) {
    const PixelScore& row = result.rows[r];
    table.rows.push_back(
        {row.features, cell(mean_and_deviation(study.rows[r].validation_errors).first), cell(row.error)});
    for (const TaskTraits::Score& score : study.task->scores)
      table.rows.back().push_back(for_people ? score.text(row.figures.at(score.key))
                                             : exact(row.figures.at(score.key)));
  }
  table.highlighted = result.best;
  return table;
}

/// A page names each tile by a sample, so `shown` gets one for each exhibit.
Galleries exhibit_gallery(const PixelTest& test, Features& shown) {
  Gallery gallery;
  for (const PixelTest::Exhibit& exhibit : test.exhibits) {
    gallery.tiles.push_back({shown.samples.size(), count_of(exhibit.mistakes, "mistake"), "",
                             [&](int /*side*/) { return exhibit.picture; }});
    Sample part = shown.samples[exhibit.window.image];
    part.region = exhibit.window.area;
    shown.samples.push_back(std::move(part));
  }
  return {{gallery}, kListTiles, kListTiles, Galleries::Large};
}

Document pixel_document(const PixelEvaluation& result, Format format, Features& shown) {
  const PixelStudy& study = *result.study;
  const PixelStudy::Row& best = study.rows[result.best];
  const PixelScore& score = result.rows[result.best];
  Document document{format, best.model ? "Evaluation" : "Cross-validation",
                    best.model
                        ? model_line(*best.model)
                        : fmt::format("{}, {} features, trained anew in each fold", study.task->name, score.features),
                    &shown};
  document.add(Paragraph{study.task->headline(study, best.test, score), Paragraph::Headline});
  if (result.rows.size() > 1)
    document.add(Paragraph{pixel_verdict(result), Paragraph::Headline, /*stands_alone=*/true});
  document.add(Paragraph{setting_text(study), Paragraph::Note});
  if (study.folds > 0) document.add(row_table(result, /*for_people=*/true));
  study.task->describe_marks(study, best.test, document);
  if (study.folds > 0) document.numbers = row_table(result, /*for_people=*/false);
  document.section("The worst places", study.task->exhibit_key(), Section::Mistakes);
  document.illustrate([&] { return exhibit_gallery(best.test, shown); });
  return document;
}

OrderedJson opening_json(const PixelStudy& study) {
  std::size_t marks = 0;
  for (const PixelTest::Count& count : study.rows.front().test.counts)
    marks += count.truth == PixelTest::kNothing ? 0 : count.count;
  return {{"task", study.task->name},
          {"classes", names_json(study.classes.names)},
          {"samples", marks / study.repeats},
          {"groups", study.units.count},
          {"skipped", skipped_json(study.images.skipped)}};
}

void add_row_json(const PixelEvaluation& result, std::size_t r, OrderedJson& object) {
  object["error"] = result.rows[r].error;
  object["error_interval"] = interval_json(result.rows[r].interval);
  for (const auto& [key, value] : result.rows[r].figures) object[key] = value;
  result.study->task->add_marks_json(*result.study, result.study->rows[r].test, object);
}

OrderedJson folds_json(const PixelEvaluation& result) {
  const PixelStudy& study = *result.study;
  const auto spread = [](std::span<const double> values) {
    const auto [mean, deviation] = mean_and_deviation(values);
    return OrderedJson{{"mean", mean}, {"std", deviation}};
  };
  OrderedJson options{{"features", OrderedJson::array()},
                      {"folds", study.folds},
                      {"repeats", study.repeats},
                      {"groups", study.units.count},
                      {"task", study.task->name}};
  OrderedJson results = OrderedJson::array();
  for (std::size_t r = 0; r < result.rows.size(); ++r) {
    const PixelStudy::Row& row = study.rows[r];
    options["features"].push_back(result.rows[r].features);
    OrderedJson entry{{"features", result.rows[r].features},
                      {"kernel", "log"},
                      {"validation_error", spread(row.validation_errors)},
                      {"test_error", spread(row.test_errors)}};
    for (std::size_t round = 0; round < row.test_errors.size(); ++round) {
      entry["folds"].push_back({{"repeat", round / study.folds},
                                {"fold", round % study.folds},
                                {"validation_error", row.validation_errors[round]},
                                {"test_error", row.test_errors[round]}});
    }
    add_row_json(result, r, entry);
    results.push_back(std::move(entry));
  }
  const bool has_winner = better_row(result) == result.best;
  OrderedJson object{{"run", {{"version", release()}, {"options", options}, {"seed", study.seed}}},
                     {"verdict",
                      {{"best", result.best},
                       {"winner", has_winner ? OrderedJson(result.best) : OrderedJson()},
                       {"beats", has_winner ? Indices{1 - result.best} : Indices()},
                       {"text", pixel_verdict(result)}}},
                     {"comparisons", OrderedJson::array()}};
  if (result.rows.size() > 1) {
    object["comparisons"].push_back({{"a", 0},
                                     {"b", 1},
                                     {"difference", result.rows[0].error - result.rows[1].error},
                                     {"p_value", compare_rows(study).p_value}});
  }
  object.update(opening_json(study));
  object["results"] = std::move(results);
  return object;
}

OrderedJson stored_models_json(const PixelEvaluation& result) {
  const PixelStudy& study = *result.study;
  OrderedJson object = opening_json(study);
  object.update({{"seen_in_training", study.seen}, {"unknown_classes", unknown_json(study.unknown)}});
  if (result.rows.size() > 1) {
    const PairedTest test = compare_rows(study);
    const std::optional<std::size_t> better = better_row(result);
    object["comparison"] = {{"verdict", !better        ? "undecided"
                                        : *better == 0 ? "better"
                                                       : "worse"},
                            {"text", pixel_verdict(result)},
                            {"samples", object["samples"]},
                            {"groups", study.units.count},
                            {"left_out", study.seen},
                            {"error", result.rows[0].error},
                            {"other_error", result.rows[1].error},
                            {"difference", result.rows[0].error - result.rows[1].error},
                            {"interval", interval_json(test.interval)},
                            {"p_value", test.p_value}};
  }
  add_row_json(result, 0, object);
  return object;
}

const PixelStudy& checked_study(const PixelEvaluation& result) {
  require_own_data(result.study && result.study->rows.size() == result.rows.size() && result.best < result.rows.size());
  return *result.study;
}

}  // namespace

std::string report(const PixelEvaluation& evaluation, Format format) {
  require_format(format, kAllButSvg, "evaluation");
  Features shown = checked_study(evaluation).images;
  if (format != Format::Json) return render(pixel_document(evaluation, format, shown));
  return json_text(evaluation.study->folds > 0 ? folds_json(evaluation) : stored_models_json(evaluation), 1);
}

std::vector<Output> figure_files(const PixelEvaluation& evaluation) {
  Features shown = checked_study(evaluation).images;
  return figure_files(pixel_document(evaluation, Format::Svg, shown));
}

std::string report(const TrainedOnPixels& trained) {
  const Model::Contents& model = trained.model.contents();
  Figures figures{{"trained on", model.head->trained_on(model)}};
  model.head->add_figures(model, figures);
  Document document;
  document.add(in_brief(figures));
  return render(document);
}

}  // namespace svmtool
