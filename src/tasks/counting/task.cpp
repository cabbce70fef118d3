#include "tasks/counting/task.hpp"

#include <numeric>

#include "base/phrases.hpp"
#include "tasks/classes/metrics.hpp"
#include "tasks/counting/head.hpp"

// How a counting model's answers and results read.
namespace svmtool {
namespace {

class CountFormat : public AnswerFormat {
 public:
  explicit CountFormat(std::span<const std::string> classes) : classes_(classes.begin(), classes.end()) {
    headings = {{"count", 7}};
    csv_columns = {"path", "count"};
    for (const std::string& name : classes.size() > 1 ? classes : std::span<const std::string>()) {
      headings.push_back({printable(name), std::max<std::size_t>(5, character_count(printable(name)))});
      csv_columns.push_back("count_" + name);
    }
    csv_columns.insert(csv_columns.end(), {"map", "error"});
    order = "The images with most objects come first.";
    layout = Galleries::Large;
  }

  [[nodiscard]] bool accepts(const Prediction& prediction) const override { return prediction.tally.has_value(); }
  [[nodiscard]] std::vector<std::string> table_cells(const Answer& answer) const override {
    const Tally& tally = answer.prediction.tally.value();
    std::vector<std::string> cells{std::to_string(tally.objects.size())};
    for (std::size_t c = 0; c + 1 < headings.size(); ++c) cells.push_back(std::to_string(tally.totals[c]));
    return cells;
  }
  [[nodiscard]] std::vector<std::string> csv_cells(const Answer& answer) const override {
    std::vector<std::string> cells = table_cells(answer);
    cells.push_back(answer.map);
    return cells;
  }
  void add_json(const Answer& answer, OrderedJson& line) const override {
    const Tally& tally = answer.prediction.tally.value();
    line["count"] = tally.objects.size();
    for (std::size_t c = 0; c < classes_.size(); ++c) line["counts"][as_utf8(classes_[c])] = tally.totals[c];
    OrderedJson& points = line["points"] = OrderedJson::array();
    for (const FoundObject& object : tally.objects) {
      points.push_back({{"x", object.pixel.x},
                        {"y", object.pixel.y},
                        {"score", object.score},
                        {"label", as_utf8(classes_[object.label])}});
    }
    if (!answer.map.empty()) line["map"] = as_utf8(answer.map);
  }
  [[nodiscard]] Exhibit exhibit(const Prediction& prediction) const override {
    const std::size_t count = prediction.tally.value().objects.size();
    return {"counted", -static_cast<double>(count), count_of(count, "object")};
  }

 private:
  std::vector<std::string> classes_;
};

ClassCounts counts_by_kind(const PixelStudy& study, const PixelTest& test) {
  const Indices zeros(study.classes.names.size());
  ClassCounts kinds{zeros, zeros, zeros};
  for (const PixelTest::Count& one : test.counts) {
    if (one.truth != PixelTest::kNothing) kinds.sizes[one.truth] += one.count;
    if (one.predicted != PixelTest::kNothing) kinds.predicted[one.predicted] += one.count;
    if (one.truth == one.predicted) kinds.right[one.truth] += one.count;
  }
  return kinds;
}

struct ImageCount {
  std::size_t dots = 0;
  std::size_t objects = 0;
  std::size_t round = 0;
};

/// The number of dots and of found objects, by repeat and image.
std::map<std::pair<std::size_t, std::size_t>, ImageCount> counts_by_image(const PixelStudy& study,
                                                                          const PixelTest& test) {
  std::map<std::pair<std::size_t, std::size_t>, ImageCount> images;
  for (const PixelTest::Count& one : test.counts) {
    ImageCount& image = images[{study.folds == 0 ? 0 : one.round / study.folds, one.image}];
    if (one.truth != PixelTest::kNothing) image.dots += one.count;
    if (one.predicted != PixelTest::kNothing) image.objects += one.count;
    image.round = one.round;
  }
  return images;
}

class CountingTask : public PixelTask {
 public:
  CountingTask()
      : PixelTask({.name = "count",
                   .model_noun = "a counting model",
                   .settings = {"layer", "maps", "masks"},
                   .sees_images = true,
                   .sees_pixels = true},
                  {.heads = {"counting"},
                   .read_head = read_head_of<CountingHead>,
                   .unit = {.meaning = "1 - F1: the share of dots and objects that have no partner"},
                   .scores = {{"f1", "F1 %"},
                              {"mae", "count off by", [](double value) { return fmt::format("{:.1f}", value); }}}}) {}

  [[nodiscard]] std::map<std::string, double> figures(const PixelStudy& study, const PixelTest& test) const override {
    const ClassCounts kinds = counts_by_kind(study, test);
    const auto sum = [](const Indices& parts) { return Indices{std::reduce(parts.begin(), parts.end())}; };
    const ClassCounts all{sum(kinds.sizes), sum(kinds.predicted), sum(kinds.right)};
    const auto images = counts_by_image(study, test);
    std::size_t off = 0;
    for (const auto& [key, image] : images)
      off += std::max(image.dots, image.objects) - std::min(image.dots, image.objects);
    return {{"f1", all.f1(0)},
            {"precision", all.precision(0)},
            {"recall", all.recall(0)},
            {"mae", share(off, images.size())},
            {"mean_count", share(all.sizes[0], images.size())},
            {"tolerance", test.tolerance}};
  }
  [[nodiscard]] std::string headline(const PixelStudy& /*study*/, const PixelTest& test,
                                     const PixelScore& score) const override {
    return fmt::format(
        "An image's count is off by {:.1f} on average, where the true one averages {:.1f}. F1 is {} %{}, for objects "
        "within {:.0f} pixels of their dots.",
        score.figures.at("mae"), score.figures.at("mean_count"), percent(score.figures.at("f1")),
        unit.aside(complement(score.interval)), test.tolerance);
  }
  void describe_marks(const PixelStudy& study, const PixelTest& test, Document& document) const override {
    constexpr std::size_t kListed = 10;
    const ClassCounts kinds = counts_by_kind(study, test);
    document.section(
        "Kinds of object",
        "Precision is the share of found objects that have a dot, and recall the share of dots that were found.");
    document.add(kinds.table(study.classes.names, /*for_people=*/true));
    document.numbers = kinds.table(study.classes.names, /*for_people=*/false);

    std::multimap<double, std::vector<std::string>, std::greater<>> rows;
    for (const auto& [key, image] : counts_by_image(study, test)) {
      if (key.first > 0) break;
      if (image.objects == image.dots) continue;
      rows.insert(
          {std::abs(static_cast<double>(image.objects) - static_cast<double>(image.dots)),
           {std::to_string(image.dots), std::to_string(image.objects), study.images.samples[key.second].name()}});
    }
    Table table{{"dots", "found", "image"}, "rrl", {}, "The counts that are furthest off:"};
    for (auto row = rows.begin(); row != rows.end() && table.rows.size() < kListed; ++row)
      table.rows.push_back(row->second);
    if (table.rows.empty()) return;
    document.section("Counts");
    document.add(table);
  }
  void add_marks_json(const PixelStudy& study, const PixelTest& test, OrderedJson& object) const override {
    OrderedJson predictions = OrderedJson::array();
    for (const auto& [key, image] : counts_by_image(study, test)) {
      OrderedJson entry = location_json(study.images.samples[key.second]);
      entry.update({{"label", image.dots}, {"predicted", image.objects}});
      if (study.folds > 0) entry["repeat"] = key.first;
      if (study.folds > 0 && study.units.are_whole_images()) entry["fold"] = image.round % study.folds;
      predictions.push_back(std::move(entry));
    }
    object["per_class"] = counts_by_kind(study, test).json(study.classes.names);
    object["predictions"] = std::move(predictions);
  }
  [[nodiscard]] const char* exhibit_key() const override {
    return "A white ring is a dot that was found, and a blue one a dot that was missed. An orange ring is an object "
           "that has no dot.";
  }

 protected:
  [[nodiscard]] Learned learn_from(const FoldedMarks& marks, PixelReader& reader,
                                   const Options& options) const override {
    return learn_counting(marks, reader, options);
  }
  /// A pair stands for both its dot and its object, which makes the error 1 - F1.
  [[nodiscard]] double weight_of_right() const override { return 2; }
};

}  // namespace

std::unique_ptr<AnswerFormat> CountingHead::answer_format(const PredictionWriter::Options& /*options*/) const {
  return std::make_unique<CountFormat>(classes);
}

const PixelTask& counting_task() {
  static const CountingTask task;
  return task;
}

}  // namespace svmtool
