#include "tasks/defects/task.hpp"

#include "base/phrases.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/heat_maps.hpp"
#include "tasks/classes/confusion.hpp"
#include "tasks/classes/detection.hpp"
#include "tasks/classes/task.hpp"
#include "tasks/defects/head.hpp"

// How a good-parts model's answers and results read.
namespace svmtool {
namespace {

/// "60x48+120+300", as ImageMagick takes it.
std::vector<std::string> geometries(const Finding& finding) {
  std::vector<std::string> boxes;
  boxes.reserve(finding.regions.size());
  for (const auto& [box, score] : finding.regions)
    boxes.push_back(fmt::format("{}x{}+{}+{}", box.width, box.height, box.x, box.y));
  return boxes;
}

void add_finding_json(const Finding& finding, OrderedJson& object) {
  object["score"] = finding.score;
  OrderedJson& regions = object["regions"] = OrderedJson::array();
  for (const auto& [box, score] : finding.regions)
    regions.push_back({{"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height}, {"score", score}});
}

class FindingFormat : public AnswerFormat {
 public:
  FindingFormat() {
    headings = {{"label", 7, false}, {"score", 6}};
    csv_columns = {"path", "label", "score", "regions", "map", "error"};
    order = "The highest scores come first.";
    layout = Galleries::HeatMaps;
  }

  [[nodiscard]] bool accepts(const Prediction& prediction) const override { return prediction.finding.has_value(); }
  [[nodiscard]] std::vector<std::string> table_cells(const Answer& answer) const override {
    const Finding& finding = answer.prediction.finding.value();
    std::vector<std::string> cells{label_of(answer.prediction), fmt::format("{:.2f}", finding.score)};
    if (!finding.regions.empty()) cells.push_back("at " + list_some(geometries(finding)));
    return cells;
  }
  [[nodiscard]] std::vector<std::string> csv_cells(const Answer& answer) const override {
    const Finding& finding = answer.prediction.finding.value();
    return {label_of(answer.prediction), exact(finding.score), join(geometries(finding), " "), answer.map};
  }
  void add_json(const Answer& answer, OrderedJson& line) const override {
    line["label"] = label_of(answer.prediction);
    add_finding_json(answer.prediction.finding.value(), line);
    if (!answer.map.empty()) line["map"] = as_utf8(answer.map);
  }
  [[nodiscard]] Exhibit exhibit(const Prediction& prediction) const override {
    const double score = prediction.finding.value().score;
    return {label_of(prediction), -score, fmt::format("score {:.2f}", score)};
  }

 private:
  static std::string label_of(const Prediction& prediction) { return prediction.best() == kDefect ? "defect" : "good"; }
};

/// What became of the images of one class of the data: the good parts, or a kind of defect.
struct KindResult {
  std::vector<Outcome> outcomes;
  std::size_t flagged = 0;
  std::optional<double> miss_rate{};
  std::optional<double> false_alarm_rate{};
  std::optional<double> auroc{};  ///< That of a kind of defect against the good parts.
};

std::map<std::string, KindResult> results_by_kind(const Features& data, const Trial& trial) {
  std::map<std::string, KindResult> kinds;
  std::vector<Outcome> good;
  for (const Outcome& outcome : trial.outcomes) {
    KindResult& kind = kinds[data.samples[outcome.sample].label()];
    kind.outcomes.push_back(outcome);
    kind.flagged += outcome.of_class().predicted == kDefect ? 1 : 0;
    if (outcome.of_class().label == kGood) good.push_back(outcome);
  }
  for (auto& [name, kind] : kinds) {
    std::vector<Outcome> outcomes = kind.outcomes;
    const Detection alone = detection_of(outcomes, kDefect);
    kind.miss_rate = alone.miss_rate;
    kind.false_alarm_rate = alone.false_alarm_rate;
    outcomes.insert(outcomes.end(), good.begin(), good.end());
    kind.auroc = detection_of(outcomes, kDefect).auroc;
  }
  return kinds;
}

Table kind_table(const std::map<std::string, KindResult>& kinds, bool for_people) {
  Table table{{"class", "support", "flagged", "miss_rate", "false_alarm_rate", "auroc"}, "lrrrrr"};
  if (for_people) table.header = {"class", "images", "flagged", "misses %", "false alarms %", "AUROC %"};
  const auto cell = [&](const std::optional<double>& value) {
    return !for_people ? exact(value) : value ? percent(*value) : "-";
  };
  for (const auto& [name, kind] : kinds) {
    table.rows.push_back({name, std::to_string(kind.outcomes.size()), std::to_string(kind.flagged),
                          cell(kind.miss_rate), cell(kind.false_alarm_rate), cell(kind.auroc)});
  }
  return table;
}

/// A gallery for each class, of the images that are `label` and were called `predicted`. Those whose scores lean
/// furthest to the wrong side come first.
Galleries map_galleries(const Features& data, const ModelTest& test, ClassId label, ClassId predicted,
                        std::size_t most_each) {
  std::vector<Outcome> listed = test.outcomes;
  std::erase_if(listed, [&](const Outcome& one) {
    return one.of_class().label != label || one.of_class().predicted != predicted;
  });
  std::ranges::stable_sort(
      listed, {}, [&](const Outcome& one) { return one.of_class().finding->score * (label == kGood ? -1 : 1); });
  std::map<std::string, Gallery> by_class;
  for (const Outcome& outcome : listed) {
    const Sample* sample = &data.samples[outcome.sample];
    const Finding* finding = outcome.of_class().finding.get();
    by_class[sample->label()].title = sample->label();
    by_class[sample->label()].tiles.push_back(
        {outcome.sample, fmt::format("score {:.2f}", finding->score), "", nullptr,
         [&test, sample, finding](int side) { return draw_heat_map(test.model, *sample, *finding, side); }});
  }
  Galleries group{{}, kMaxMapTiles / 3, most_each, Galleries::HeatMaps};
  for (auto& entry : by_class) group.galleries.push_back(std::move(entry.second));
  return group;
}

/// "2 of 63 defects (3.2 %)"
std::string errors_on(const Confusion& confusion, ClassId label, std::string_view noun) {
  const std::size_t wrong = confusion(label, 1 - label);
  const std::size_t all = wrong + confusion(label, label);
  return fmt::format("{} of {} ({} %)", wrong, count_of(all, noun), percent(share(wrong, all)));
}

class DefectsTask : public ClassesTask {
 public:
  DefectsTask()
      : ClassesTask({.name = "good parts",
                     .model_noun = "a good-parts model",
                     .settings = {"good", "maps", "masks", "sort_into", "threshold"},
                     .sees_images = true},
                    {.heads = {"good_parts"}, .read_head = read_good_parts_head}) {}

  /// The share of defects in a test says nothing of that on the line, so only the two rates of the summary will do.
  [[nodiscard]] std::string outlook(const Features& /*data*/, const Trial& /*trial*/, double /*error*/,
                                    const std::optional<Interval>& /*interval*/) const override {
    return "";
  }

  [[nodiscard]] std::string summary(const Features& /*data*/, const ModelTest& test) const override {
    const Detection detection = detection_of(test.outcomes, kDefect);
    const Confusion confusion = confusion_of(test);
    std::vector<std::string> sentences;
    if (detection.roc) {
      sentences.push_back(fmt::format("AUROC {} % and average precision {} % on {}.", percent(detection.roc->auroc, 2),
                                      percent(detection.roc->average_precision, 2),
                                      count_of(test.outcomes.size(), "image")));
    }
    if (test.other_figures.contains("pixel_auroc"))
      sentences.push_back(fmt::format("Pixel AUROC {} %.", percent(test.other_figures.at("pixel_auroc"), 2)));
    std::vector<std::string> errors;
    if (detection.miss_rate) errors.push_back("misses " + errors_on(confusion, kDefect, "defect"));
    if (detection.false_alarm_rate) errors.push_back("flags " + errors_on(confusion, kGood, "good part"));
    sentences.push_back(fmt::format("The threshold of {} {}.", test.model.threshold(), join(errors, " and ")));
    const std::vector<std::optional<Interval>> rates = class_intervals(test).by_class;
    for (ClassId label = 0; label < rates.size(); ++label) {
      if (!rates[label]) continue;
      sentences.push_back(fmt::format("The 95 % interval of {} is {} to {} %.",
                                      label == kDefect ? "misses" : "false alarms", percent(rates[label]->low),
                                      percent(rates[label]->high)));
    }
    return join(sentences, " ");
  }

  void describe_test(const Features& data, const ModelTest& test, Document& document) const override {
    const std::map<std::string, KindResult> kinds = results_by_kind(data, test);
    document.numbers = kind_table(kinds, /*for_people=*/false);
    document.add(kind_table(kinds, /*for_people=*/true));
    describe_detection(test, /*with_summary=*/false, document);
    document.section(
        "Missed defects",
        "The lowest scores come first. If a defect is too small to be seen, train with a larger --network-side.",
        Section::Mistakes);
    document.illustrate([&] { return map_galleries(data, test, kDefect, kGood, 40); });
    document.section(
        "False alarms",
        "The highest scores come first. If what is marked is normal, add pictures like these to the good parts.",
        Section::Mistakes);
    document.illustrate([&] { return map_galleries(data, test, kGood, kDefect, 40); });
    document.section("Defects that were caught",
                     "The narrowest catches come first. Check that the boxes are on the defects.");
    document.illustrate([&] { return map_galleries(data, test, kDefect, kDefect, 8); });
  }

  void add_test_json(const Features& data, const ModelTest& test, OrderedJson& object) const override {
    object.update({{"threshold", test.model.threshold()},
                   {"confusion", confusion_json(confusion_of(test))},
                   {"error", error(test.outcomes)}});
    for (const auto& [kind_name, kind] : results_by_kind(data, test)) {
      OrderedJson& entry =
          object["per_class"][as_utf8(kind_name)] = {{"support", kind.outcomes.size()}, {"flagged", kind.flagged}};
      if (kind.false_alarm_rate) entry["false_alarm_rate"] = *kind.false_alarm_rate;
      if (kind.miss_rate) entry.update({{"miss_rate", *kind.miss_rate}, {"auroc", or_null(kind.auroc)}});
    }
    for (const auto& [key, value] : test.other_figures) object[key] = value;
    add_detection_json(test, class_intervals(test), object);
  }

  void add_outcome_json(const Outcome& outcome, OrderedJson& entry) const override {
    add_finding_json(*outcome.of_class().finding, entry);
  }
};

}  // namespace

std::unique_ptr<AnswerFormat> GoodPartsHead::answer_format(const PredictionWriter::Options& /*options*/) const {
  return std::make_unique<FindingFormat>();
}

const Task& defects_task() {
  static const DefectsTask task;
  return task;
}

std::string report(const TrainedOnGoodParts& trained) {
  constexpr std::size_t kMaxListed = 20;
  const Dataset& images = trained.images;
  std::string learned = count_of(images.samples.size() - trained.suspects.size(), "good image");
  if (!images.skipped.empty()) learned += fmt::format(" ({} skipped)", images.skipped.size());
  Figures figures{{"trained on", learned}};
  trained.model.contents().head->add_figures(trained.model.contents(), figures);
  if (!trained.kept_together.empty()) figures.emplace_back("kept together", trained.kept_together);
  Document document;
  document.add(in_brief(figures));

  Table table{{"score", "image"},
              "rl",
              {},
              "These images look defective, or at least far unlike the rest, and were left out. If one shows a normal "
              "variation, add more images of that, and train again."};
  for (const std::size_t i : std::span(trained.suspects).first(std::min(trained.suspects.size(), kMaxListed)))
    table.rows.push_back({fmt::format("{:.2f}", trained.scores[i]), images.samples[i].name()});
  if (trained.suspects.size() > kMaxListed)
    table.caption += fmt::format(" The worst {} of {}:", kMaxListed, trained.suspects.size());
  if (!table.rows.empty()) document.add(table);
  return render(document);
}

}  // namespace svmtool
