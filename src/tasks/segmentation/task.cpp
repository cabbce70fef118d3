#include "tasks/segmentation/task.hpp"

#include <numeric>

#include "base/phrases.hpp"
#include "tasks/classes/confusion.hpp"
#include "tasks/segmentation/head.hpp"

// How a segmentation's answers and results read.
namespace svmtool {
namespace {

/// Each class's share of an image's pixels.
class AreaFormat : public AnswerFormat {
 public:
  explicit AreaFormat(std::span<const std::string> classes) : classes_(classes.begin(), classes.end()) {
    csv_columns = {"path", "error"};
    for (const std::string& name : classes) {
      headings.push_back({printable(name) + " %", std::max<std::size_t>(7, character_count(printable(name)) + 2)});
      csv_columns.push_back("share_" + name);
    }
    order = "An image is under its largest class, and those with most of it come first.";
    layout = Galleries::Large;
  }

  [[nodiscard]] bool accepts(const Prediction& prediction) const override { return prediction.tally.has_value(); }
  [[nodiscard]] std::vector<std::string> table_cells(const Answer& answer) const override {
    std::vector<std::string> cells;
    for (const double part : shares(answer.prediction)) cells.push_back(percent(part, 2));
    return cells;
  }
  [[nodiscard]] std::vector<std::string> csv_cells(const Answer& answer) const override {
    std::vector<std::string> cells;
    for (const double part : shares(answer.prediction)) cells.push_back(exact(part));
    return cells;
  }
  void add_json(const Answer& answer, OrderedJson& line) const override {
    const std::vector<double> parts = shares(answer.prediction);
    for (std::size_t c = 0; c < parts.size(); ++c) {
      line["pixels"][as_utf8(classes_[c])] = answer.prediction.tally.value().totals[c];
      line["shares"][as_utf8(classes_[c])] = parts[c];
    }
  }
  [[nodiscard]] Exhibit exhibit(const Prediction& prediction) const override {
    const double largest = shares(prediction)[prediction.best()];
    return {classes_[prediction.best()], -largest, percent(largest) + " %"};
  }

 private:
  static std::vector<double> shares(const Prediction& prediction) {
    const std::vector<std::uint64_t>& totals = prediction.tally.value().totals;
    std::vector<double> parts(totals.size());
    const std::size_t all = std::reduce(totals.begin(), totals.end());
    std::ranges::transform(totals, parts.begin(), [&](std::uint64_t total) { return share(total, all); });
    return parts;
  }

  std::vector<std::string> classes_;
};

Confusion pixel_confusion(const PixelStudy& study, const PixelTest& test) {
  Confusion confusion(study.classes.names.size(), study.classes.names.size());
  for (const PixelTest::Count& count : test.counts) confusion(count.truth, count.predicted) += count.count;
  return confusion;
}

/// The intersection over the union.
double iou(const ClassCounts& counts, std::size_t c) {
  return share(counts.right[c], counts.sizes[c] + counts.predicted[c] - counts.right[c]);
}

std::size_t scored(const ClassCounts& counts) { return std::reduce(counts.sizes.begin(), counts.sizes.end()); }

Table iou_table(const ClassCounts& counts, std::span<const std::string> classes, bool for_people) {
  Table table = counts.table(classes, for_people);
  const std::vector<std::string> more = for_people
                                            ? std::vector<std::string>{"IoU %", "true area %", "predicted area %"}
                                            : std::vector<std::string>{"iou", "share", "predicted_share"};
  table.header.insert(table.header.end(), more.begin(), more.end());
  table.alignment += "rrr";
  for (std::size_t c = 0; c < classes.size(); ++c) {
    for (const double value :
         {iou(counts, c), share(counts.sizes[c], scored(counts)), share(counts.predicted[c], scored(counts))})
      table.rows[c].push_back(for_people ? percent(value) : exact(value));
  }
  return table;
}

class SegmentationTask : public PixelTask {
 public:
  SegmentationTask()
      : PixelTask({.name = "segmentation",
                   .model_noun = "a segmentation",
                   .settings = {"background", "class_weight", "layer", "masks", "max_novelty", "min_confidence"},
                   .sees_images = true,
                   .sees_pixels = true},
                  {.heads = {"segmentation"},
                   .read_head = read_head_of<SegmentationHead>,
                   .scores = {{"mean_iou", "mean IoU %"}}}) {}

  /// The mean IoU is over the classes that the marks have.
  [[nodiscard]] std::map<std::string, double> figures(const PixelStudy& study, const PixelTest& test) const override {
    const Confusion confusion = pixel_confusion(study, test);
    const ClassCounts counts = count_classes(confusion);
    double sum = 0;
    for (std::size_t c = 0; c < counts.sizes.size(); ++c) sum += iou(counts, c);
    return {{"mean_iou", sum / std::max(1.0, static_cast<double>(counts.present()))},
            {"balanced_accuracy", balanced_accuracy(confusion)}};
  }
  [[nodiscard]] std::string headline(const PixelStudy& study, const PixelTest& test,
                                     const PixelScore& score) const override {
    const std::size_t pixels = scored(count_classes(pixel_confusion(study, test))) / study.repeats;
    return fmt::format("The mean IoU is {} %. Of {}, {}{} are wrong.", percent(score.figures.at("mean_iou")),
                       count_of(pixels, "marked pixel"), unit.amount(score.error), unit.aside(score.interval));
  }
  void describe_marks(const PixelStudy& study, const PixelTest& test, Document& document) const override {
    const Confusion confusion = pixel_confusion(study, test);
    const ClassCounts counts = count_classes(confusion);
    const std::vector<std::string>& classes = study.classes.names;
    document.section("Classes",
                     "IoU is the share of pixels that have a class in both the marks and the answer, among those that "
                     "have it in either.");
    document.add(iou_table(counts, classes, /*for_people=*/true));
    document.numbers = iou_table(counts, classes, /*for_people=*/false);
    document.add_to_text(confusion_table(confusion, classes, "Pixels"));
    document.illustrate([&] { return confusion_plot(confusion, classes, /*with_links=*/false); });
  }
  void add_marks_json(const PixelStudy& study, const PixelTest& test, OrderedJson& object) const override {
    const Confusion confusion = pixel_confusion(study, test);
    const ClassCounts counts = count_classes(confusion);
    const std::vector<std::string>& classes = study.classes.names;
    OrderedJson per_class = counts.json(classes);
    for (std::size_t c = 0; c < classes.size(); ++c) {
      per_class[as_utf8(classes[c])].update({{"iou", iou(counts, c)},
                                             {"share", share(counts.sizes[c], scored(counts))},
                                             {"predicted_share", share(counts.predicted[c], scored(counts))}});
    }
    OrderedJson predictions = OrderedJson::array();
    for (const PixelTest::Probe& probe : test.probes) {
      Sample pixel = study.images.samples[probe.image];
      pixel.point = probe.pixel;
      pixel.region = cv::Rect(probe.pixel, cv::Size(1, 1));
      OrderedJson entry = location_json(pixel);
      entry.update({{"label", as_utf8(classes[probe.truth])}, {"predicted", as_utf8(classes[probe.predicted])}});
      if (study.folds > 0) entry.update({{"repeat", probe.round / study.folds}, {"fold", probe.round % study.folds}});
      predictions.push_back(std::move(entry));
    }
    object["per_class"] = std::move(per_class);
    object["confusion"] = confusion_json(confusion);
    object["predictions"] = std::move(predictions);
  }
  [[nodiscard]] const char* exhibit_key() const override {
    return "Each part of an image stands beside a copy in which the wrong pixels are red.";
  }

 protected:
  [[nodiscard]] Learned learn_from(const FoldedMarks& marks, PixelReader& reader,
                                   const Options& options) const override {
    return learn_segmentation(marks, reader, options);
  }
};

}  // namespace

std::unique_ptr<AnswerFormat> SegmentationHead::answer_format(const PredictionWriter::Options& options) const {
  if (options.abstention.active())
    throw UsageError("for a segmentation, `min_confidence` and `max_novelty` apply only to maps");
  return std::make_unique<AreaFormat>(classes);
}

const PixelTask& segmentation_task() {
  static const SegmentationTask task;
  return task;
}

}  // namespace svmtool
