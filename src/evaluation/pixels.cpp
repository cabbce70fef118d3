#include "svmtool/pixels.hpp"

#include <numeric>

#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "data/regions/regions.hpp"
#include "pixels/preparation.hpp"
#include "tasks/classes/metrics.hpp"
#include "tasks/table.hpp"

// Cross-validation and evaluation on every marked pixel.
namespace svmtool {
namespace {

std::shared_ptr<PixelStudy> study_of(const PixelTask& task, const MarkedImages& data, const PixelView& view,
                                     const std::vector<std::string>& paths) {
  auto study = std::make_shared<PixelStudy>(PixelStudy{&task, data.classes, {view.space()}});
  for (const MarkedImage& image : data.images) study->images.samples.push_back(image.sample);
  study->images.skipped = data.skipped;
  study->images.source = list_some(paths);
  return study;
}

double pixel_error(const PixelTask& task, const PixelTest& test) { return grouped_mean(task.observe(test)).mean; }

PixelScore score_of(const PixelStudy& study, const PixelTest& test, std::string features) {
  constexpr std::size_t kAnyNumber = std::size_t{1} << 30U;  // One observation holds all the pixels of a unit.
  const double error = pixel_error(*study.task, test);
  return {std::move(features), error, share_interval(error, study.task->observe(test), kAnyNumber),
          study.task->figures(study, test)};
}

void warn_of_scarce_units(const MarkedImages& data, const Units& units, std::size_t folds, Observer& observer) {
  if (!units.cut.empty()) warn_of_cut_classes(units.cut, observer);
  if (units.count < folds) {
    observer.warning({fmt::format("the marks are in {}, so there are only {} folds", count_of(units.count, units.noun),
                                  units.count)});
  }
  std::vector<std::set<std::uint32_t>> by_class(data.classes.names.size());
  for (const MarkedImage& image : data.images) {
    for (const Dot& dot : image.dots) by_class[dot.label].insert(image.run_at(dot.pixel)->unit);
    for (const MarkedRun& run : data.are_dots ? std::span<const MarkedRun>() : image.runs)
      by_class[run.label].insert(run.unit);
  }
  std::vector<std::string> lone;
  for (std::size_t c = 0; c < by_class.size(); ++c) {
    if (by_class[c].size() < 2) lone.push_back(data.classes.names[c]);
  }
  if (lone.empty()) return;
  observer.warning({fmt::format("only one {} has {}, so the fold that tests it cannot learn it; mark it in more places",
                                units.noun, list_some(lone))});
}

/// The model's class for one of the marks': by its name, or else by its value in the masks.
std::optional<ClassId> class_in_model(const MaskClasses& model, const MarkedImages& data, std::size_t c) {
  const std::string& name = data.classes.names[c];
  if (const std::optional<ClassId> named = match_class(model.names, name)) return named;
  if (name == data.classes.background) return match_class(model.names, model.background);
  if (data.are_dots && model.names.size() == 1 && data.classes.names.size() == 1) return 0;
  const auto valued = std::ranges::find(model.values, name, [](std::uint16_t value) { return std::to_string(value); });
  if (valued == model.values.end()) return std::nullopt;
  // The values of colours were made up for the model's maps, and another program's palette has its own order.
  const auto found = static_cast<ClassId>(valued - model.values.begin());
  return model.names[found].starts_with('#') ? std::nullopt : std::optional(found);
}

/// Gives the marks the classes of a model, and returns those that it lacks, which are left out. Throws if nothing
/// but the background would be left.
UnknownClasses adopt_classes(const MaskClasses& model, MarkedImages& data, Observer& observer) {
  UnknownClasses unknown;
  bool knows_some = false;
  std::vector<ClassId> labels;
  const Indices totals = data.totals();
  for (std::size_t c = 0; c < totals.size(); ++c) {
    labels.push_back(class_in_model(model, data, c).value_or(PixelTest::kNothing));
    const std::string& name = data.classes.names[c];
    if (labels.back() == PixelTest::kNothing) {
      unknown[name] = totals[c];
    } else if (name != data.classes.background) {
      knows_some = true;
      if (name != model.names[labels.back()])
        observer.note(fmt::format("{} is taken for {}", in_quotes(name), in_quotes(model.names[labels.back()])));
    }
  }
  if (!knows_some && !unknown.empty())
    throw Error("the model knows none of the masks' classes: " + list_some(data.classes.names),
                "it has " + list_some(model.names));
  const auto relabel = [&](auto& marks) {
    for (auto& mark : marks) mark.label = labels[mark.label];
    std::erase_if(marks, [](const auto& mark) { return mark.label == PixelTest::kNothing; });
  };
  for (MarkedImage& image : data.images) data.are_dots ? relabel(image.dots) : relabel(image.runs);
  data.classes = model;
  return unknown;
}

/// The marks are read as those of training were.
void read_like(const PixelHead& head, LoadOptions& loading) {
  loading.regions.dots = head.marks_are_dots();
  loading.usual_part = Part::Test;
  loading.classes = head.classes;
  for (const std::uint16_t value : head.marks.values) loading.classes.push_back(std::to_string(value));
  if (loading.regions.background.empty() && std::ranges::count(loading.ignore_labels, "0") == 0)
    loading.regions.background = head.marks.background;
}

std::size_t count_marks(const MarkedImages& data) {
  const Indices totals = data.totals();
  return std::reduce(totals.begin(), totals.end());
}

bool has_runs(const MarkedImages& data) {
  return std::ranges::any_of(data.images, [](const MarkedImage& image) { return !image.runs.empty(); });
}

}  // namespace

PixelEvaluation cross_validate_pixels(const std::vector<std::string>& paths, const PixelOptions& options,
                                      std::size_t folds, std::size_t repeats, Observer& observer) {
  if (folds < 2 || repeats < 1) throw UsageError("`folds` must be at least 2, and `repeats` at least 1");
  const std::vector<bool> choices = patch_choices(options.loading.features);
  const MarkedImages data = load_marks(paths, options.loading, observer);
  require_learnable(data);
  const PixelTask& task = pixel_task_for(data.are_dots);
  task.require_use_of("class_weight", options.balanced);
  PixelReader reader = training_reader(data, options.loading, std::ranges::count(choices, true) > 0, observer);

  MarkedImages divided = data;
  const std::shared_ptr<PixelStudy> study = study_of(task, data, reader.view(), paths);
  study->units = assign_units(divided);
  if (study->units.count < 2) throw Error("the marks are too few to hold any out", "mark more places, far apart");
  warn_of_scarce_units(divided, study->units, folds, observer);
  study->folds = std::min(folds, study->units.count);
  study->repeats = repeats;
  study->seed = options.seed;
  study->rows.resize(choices.size());
  for (std::size_t round = 0; round < study->folds * repeats; ++round) {
    const Indices fold_of = deal_units(divided, study->units.count, study->folds, options.seed + round / study->folds);
    const auto is_held_out = [&](std::size_t /*image*/, const MarkedRun& run) {
      return fold_of[run.unit] == round % study->folds;
    };
    const MarkedImages rest = keep_runs(divided, std::not_fn(is_held_out));
    if (count_marks(rest) == 0)
      throw Error(fmt::format("all the dots are in one {}, so no fold can both learn and test them", study->units.noun),
                  "mark more images");
    for (std::size_t r = 0; r < choices.size(); ++r) {
      const PixelTask::Learned learned = task.learn(rest, reader, {choices[r], options.balanced, options.seed});
      PixelTest test = learned.head->test(keep_runs(divided, is_held_out), reader);
      PixelStudy::Row& row = study->rows[r];
      row.validation_errors.push_back(learned.validation_error);
      row.test_errors.push_back(pixel_error(task, test));
      if (round >= study->folds) test.exhibits.clear();
      row.test.add(std::move(test), round);
    }
  }

  PixelEvaluation result{.study = study};
  for (std::size_t r = 0; r < choices.size(); ++r)
    result.rows.push_back(score_of(*study, study->rows[r].test, choices[r] ? "deep" : "filters"));
  const auto validation = [](const PixelStudy::Row& row) { return mean_and_deviation(row.validation_errors).first; };
  result.best = std::ranges::min_element(study->rows, {}, validation) - study->rows.begin();
  return result;
}

PixelEvaluation evaluate_pixels(const std::vector<Model>& models, const std::vector<std::string>& paths,
                                LoadOptions loading, bool unseen_only, Observer& observer) {
  if (models.empty() || models.size() > 2) throw UsageError("give one model, or two to compare");
  const PixelHead& first = pixel_head_of(models.front());
  if (pixel_head_of(models.back()).task != first.task || models.back().classes() != first.classes)
    throw UsageError("models of pixels can be compared only if they have the same task and the same classes");
  read_like(first, loading);
  MarkedImages data = load_marks(paths, loading, observer);
  const PixelTask& task = pixel_task_for(data.are_dots);
  UnknownClasses unknown = adopt_classes(first.marks, data, observer);
  warn_of_unknown(unknown, "left out", observer);
  if (!has_runs(data)) throw Error("the masks mark nothing");

  const std::shared_ptr<PixelStudy> study = study_of(task, data, first.view, paths);
  study->unknown = std::move(unknown);
  study->seen_are_left_out = unseen_only;
  MarkedImages unseen = data;
  for (const Model& model : models) unseen = without_seen(unseen, model.contents().record.seen);
  study->seen = count_marks(data) - count_marks(unseen);
  if (unseen_only && !has_runs(unseen))
    throw Error("the model was trained on all of these marks", "", {Diagnosis::AllSeen});
  if (unseen_only) data = std::move(unseen);
  if (!unseen_only && study->seen > 0)
    observer.warning(
        {"the model was trained on some of these marks, so the result flatters it", {Diagnosis::SomeSeen}});
  study->units = assign_units(data, /*for_folds=*/false);

  PixelEvaluation result{.study = study};
  for (const Model& model : models) {
    const PixelHead& head = pixel_head_of(model);
    PixelReader reader(head.view, reader_options(loading, 2 * data.bytes()), head.classes.size(), /*remembers=*/false,
                       observer);
    reader.load_network();
    study->rows.push_back({.test = head.test(data, reader), .model = model});
    if (study->rows.back().test.counts.empty()) throw Error("every labelled pixel is no-data in the picture");
    result.rows.push_back(score_of(*study, study->rows.back().test, model.space().name));
  }
  return result;
}

}  // namespace svmtool
