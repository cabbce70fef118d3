#include "tasks/classes/head.hpp"

#include <numeric>

#include "base/limits.hpp"
#include "tasks/classes/detection.hpp"
#include "tasks/classes/task.hpp"

namespace svmtool {
namespace {

Calibration read_calibration(const nlohmann::json& field, const ContainerReader& reader) {
  const std::size_t corners = reader.count(field.at("corners"), 0, 1000);
  Calibration calibration{reader.positive(field.at("temperature")), reader.finite_numbers("claimed", corners),
                          reader.finite_numbers("observed", corners)};
  reader.require(calibration.temperature > 1e-12, "its temperature is out of range");
  for (const std::vector<double>* values : {&calibration.claimed, &calibration.observed}) {
    reader.require(corners == 0 || (std::ranges::is_sorted(*values) && values->front() >= 0 && values->back() <= 1),
                   "its calibration does not rise from 0 to 1");
  }
  return calibration;
}

References read_references(const ContainerReader& reader, std::size_t count, std::size_t dimensions) {
  const auto [sizes, total] = reader.sizes("reference_sizes", count);
  References references{reader.vectors("references", total, dimensions), sizes,
                        reader.finite_numbers("spacings", count)};
  reader.require(std::ranges::min(sizes) > 0 && std::ranges::min(references.spacings) > 1e-100,
                 "a class has no reference for novelty");
  return references;
}

}  // namespace

ClassId ClassifierHead::choose(std::span<const double> scores) const {
  if (!alarm) return static_cast<ClassId>(argmax(scores));
  return scores[alarm->positive] > alarm->threshold ? alarm->positive : 1 - alarm->positive;
}

Prediction ClassifierHead::answer(std::vector<double> scores) const {
  complete_scores(scores);
  const ClassId best = choose(scores);
  Prediction prediction{best, std::move(scores)};
  if (calibration) prediction.probabilities = calibration->probabilities(prediction.scores);
  return prediction;
}

void ClassifierHead::write_answer(const Symbol& decisions) const {
  Graph& graph = *decisions.graph;
  const Symbol scores = classes.size() == 2 ? concatenate({decisions, decisions * -1}, 1) : decisions;
  if (calibration)
    graph.output("probabilities", calibration->probabilities(scores, classes.size()), {std::ssize(classes)});
  const Symbol label =
      alarm ? where_greater(scores.slice(1, alarm->positive, 1), alarm->threshold, alarm->positive, 1 - alarm->positive)
            : scores.as(DataType::Float).apply(DataType::Int64, "ArgMax", {}, {{"axis", 1}});
  graph.output("label", label.as(DataType::Int64).reshape({-1}));
  graph.output("scores", scores, {std::ssize(classes)});
}

void ClassifierHead::add_novelty(VectorsView weighted, std::span<Prediction> predictions) const {
  if (!gives_novelty()) return;
  std::vector<ClassId> chosen(predictions.size());
  std::ranges::transform(predictions, chosen.begin(), &Prediction::best);
  const std::vector<double> novelties = references.novelties(weighted, chosen);
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    if (!predictions[i].failure) predictions[i].novelty = novelties[i];
  }
}

HeadPointer ClassifierHead::with_threshold(double threshold, const std::optional<std::string>& positive) const {
  auto changed = std::make_shared<ClassifierHead>(*this);
  if (positive) {
    changed->alarm = {positive_class(classes, *positive), threshold};
  } else if (alarm) {
    changed->alarm = {alarm->positive, threshold};
  } else {
    throw UsageError(classes.size() == 2 ? "`threshold` needs `positive`, to say whose score it applies to"
                                         : "`threshold` needs a model of two classes");
  }
  return changed;
}

void ClassifierHead::write(nlohmann::json& header, ContainerWriter& file) const {
  KernelHead::write(header, file);
  // Under another name, since a release that knows no thresholds must refuse the model rather than ignore one.
  if (alarm) header.update({{"head", "detector"}, {"alarm", stored_alarm(*alarm)}});
  if (calibration) {
    header["calibration"] = {{"temperature", calibration->temperature}, {"corners", calibration->claimed.size()}};
    file.put("claimed", calibration->claimed);
    file.put("observed", calibration->observed);
  }
  if (!gives_novelty()) return;
  file.put_vectors("references", references.samples);
  file.put("reference_sizes", std::vector<std::uint64_t>(references.sizes.begin(), references.sizes.end()));
  file.put("spacings", references.spacings);
}

HeadPointer read_classifier_head(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space) {
  const std::vector<std::string> classes = read_classes(header, file, 2, kMaxClasses);
  auto head = std::make_shared<ClassifierHead>(classes_task(), classes,
                                               read_machines(header, file, space, machine_count(classes.size())));
  if (header.contains("calibration")) head->calibration = read_calibration(header["calibration"], file);
  if (file.has("references")) head->references = read_references(file, classes.size(), space.dimensions());
  if (header.contains("alarm")) head->alarm = read_alarm(header["alarm"], file);
  file.require(!head->alarm || classes.size() == 2, "it has a threshold, but not two classes");
  return head;
}

std::size_t ClassifierHead::training_samples(const TrainingRecord& record) const {
  return std::reduce(record.class_sizes.begin(), record.class_sizes.end());
}

void ClassifierHead::add_figures(const Model::Contents& model, Figures& figures) const {
  KernelHead::add_figures(model, figures);
  if (alarm) figures.emplace_back("threshold", alarm_text(*alarm, classes, "misses", "held-out sample"));
}

Table ClassifierHead::class_table(const TrainingRecord& record) const {
  Table table{{"class", "trained on"}, "lr"};
  for (std::size_t c = 0; c < classes.size(); ++c)
    table.rows.push_back({classes[c], std::to_string(record.class_sizes[c])});
  return table;
}

void ClassifierHead::add_json(const Model::Contents& model, OrderedJson& object) const {
  KernelHead::add_json(model, object);
  object.erase("task");  // The default goes without saying.
  if (alarm) object.update(alarm_json(*alarm, classes, "miss_rate"));
}

}  // namespace svmtool
