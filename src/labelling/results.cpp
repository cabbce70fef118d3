#include "labelling/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>
#include <vector>

#include "base/views.hpp"
#include "data/readers/naming.hpp"
#include "features/rows.hpp"
#include "io/csv.hpp"
#include "io/output_file.hpp"
#include "learning/head.hpp"
#include "svmtool/error.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/training.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

Features labelled_part(const Features& data, const std::map<std::string, std::size_t>& rows, const LabelsByName& labels,
                       std::vector<std::string>& left_out) {
  std::map<std::string, Indices> members;
  for (const auto& [name, label] : labels) {
    if (rows.contains(name)) members[label].push_back(rows.at(name));
  }
  Features part{data.space, {}, Vectors(0, data.vectors.cols())};
  for (const auto& [label, own] : members) {
    if (own.size() < 2) {
      left_out.push_back(label);
      continue;
    }
    part.vectors.append(select_vectors(data.vectors, own));
    for (const std::size_t row : own) part.samples.emplace_back(data.samples[row]).target = label;
  }
  if (members.size() - left_out.size() < 2)
    throw Error("a model needs two classes with at least two pictures each", "label some more");
  return part;
}

/// The features in `data` are the frozen network's, so a tuned model must read the images again.
std::vector<Prediction> predict_folder(const Model& model, const Features& data, const ExtractorOptions& extracting,
                                       Observer& observer) {
  if (!model.contents().record.tuning) return predict(model, data, observer);
  std::vector<Prediction> predictions;
  const auto keep = [&](std::span<const Answer> answers) {
    for (const Answer& answer : answers) predictions.push_back(answer.prediction);
  };
  PredictionStream(model, {extracting}, keep, observer).answer(data.samples);
  return predictions;
}

/// People also correct the sheet of the whole folder. It is saved with the model's time, so any other time shows an
/// edit. Returns the sheet's new path, or "" if it was not moved.
std::string set_aside_if_edited(const LabellingOptions& options) {
  const fs::path sheet = options.whole_sheet_path();
  std::error_code ignored;
  if (!fs::exists(sheet, ignored) || fs::last_write_time(sheet) == fs::last_write_time(options.model_path(), ignored))
    return "";
  fs::path aside;
  for (int number = 1; aside.empty() || fs::exists(aside); ++number)
    aside = fs::path(sheet).replace_extension(fmt::format(".edited-{}.csv", number));
  fs::rename(sheet, aside);
  return aside;
}

}  // namespace

SavedLabelling save_results(const LabellingOptions& options, const Features& data,
                            const std::map<std::string, std::size_t>& rows, const LabelsByName& labels,
                            std::size_t memory, Observer& observer) {
  SavedLabelling saved;
  TrainingOptions training;
  training.seed = options.seed;
  training.tuning = {.side = options.loading.features.network_side,
                     .resumable = options.loading.features.cache_bytes > 0};
  if (tuning_of(data.space.name) != Tuning::Never) training.feature_sets = {parse_feature_set(data.space.name)};
  const Features labelled = labelled_part(data, rows, labels, saved.left_out);
  // Better to pass a tight budget a little than to refuse at the end of someone's work.
  training.memory = std::max(std::min(training.memory, memory), training_budget(training).needed(size_of(labelled)));
  const Model model = train(labelled, training, observer).model;
  ExtractorOptions extracting = options.loading.features;
  extracting.memory.bytes = std::max(options.loading.memory.bytes, training.memory);
  const std::vector<Prediction> predictions = predict_folder(model, data, extracting, observer);

  const SheetPaths paths(options);
  OutputFile sheet(options.whole_sheet_path());
  sheet.write(fmt::format("path,label,{},confidence\n", kSourceColumn));
  for (const auto& [name, row] : rows) {
    const Prediction& prediction = predictions[row];
    const std::string confidence = fmt::format("{:.4f}", prediction.confidence().value_or(0));
    const bool by_person = labels.contains(name);
    if (prediction.failure && !by_person) continue;  // The image has gone since it was measured.
    ++(by_person ? saved.by_person : saved.by_model);
    sheet.write(csv_line(std::array<std::string, 4>{paths.path_of(name),
                                                    by_person ? labels.at(name) : model.classes()[prediction.best()],
                                                    by_person ? kByPerson : kByModel, by_person ? "" : confidence}));
  }
  saved.edited_sheet = set_aside_if_edited(options);
  model.save(options.model_path());
  sheet.commit();
  std::error_code ignored;
  fs::last_write_time(options.whole_sheet_path(), fs::last_write_time(options.model_path(), ignored), ignored);
  return saved;
}

}  // namespace svmtool
