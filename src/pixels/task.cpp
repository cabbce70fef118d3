#include "pixels/task.hpp"

#include <numeric>

#include "base/limits.hpp"
#include "base/phrases.hpp"

namespace svmtool {
namespace {

constexpr int kLargestCell = 64;

MaskClasses read_mask_classes(const nlohmann::json& header, const ContainerReader& file) {
  const std::size_t count = file.count(header.at("classes"), 1, kMaxPixelClasses);
  return {file.texts("classes", count), file.numbers<std::uint16_t>("class_values", count),
          file.texts("background", 1).front()};
}

PixelView read_view(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space) {
  file.require(space.extractor != nullptr, "it is for pixels, but does not say how to read images");
  return {*space.extractor, Channels::read(header.at("channels"), file),
          static_cast<int>(file.count(header.at("cell"), space.has_network() ? 1 : 0, kLargestCell))};
}

}  // namespace

PixelHead::PixelHead(const Task& owner, const MaskClasses& spelling, PixelView seen_by, PixelScorer scored_by)
    : Head(owner, spelling.names), marks(spelling), view(std::move(seen_by)), scorer(std::move(scored_by)) {
  if (scorer.patches) return;
  view.settings.network.reset();
  view.cell = 0;
}

PixelHead::PixelHead(const Task& owner, const nlohmann::json& header, const ContainerReader& file,
                     const FeatureSpace& space)
    : Head(owner, {}),
      marks(read_mask_classes(header, file)),
      view(read_view(header, file, space)),
      scorer(PixelScorer::read(header.at("scorer"), view, marks.names.size(), file)) {
  classes = marks.names;
}

HeadPointer PixelHead::with_settings(const ExtractorSettings& settings) const {
  std::shared_ptr<PixelHead> changed = clone();
  changed->view = {settings, view.channels, view.cell};
  return changed;
}

void PixelHead::write(nlohmann::json& header, ContainerWriter& file) const {
  header.update({{"head", task->heads.front()},
                 {"classes", classes.size()},
                 {"channels", view.channels.write(file)},
                 {"cell", view.cell},
                 {"scorer", scorer.write(file)}});
  file.put("classes", classes);
  file.put("class_values", marks.values);
  file.put("background", std::vector{marks.background});
}

void PixelHead::predict_images(std::span<const Sample> samples, const VectorExtractor& /*unused*/,
                               const PassOptions& options, const Receiver& receive, Observer& observer) const {
  PixelReader reader(view, options, classes.size(), /*remembers=*/false, observer);
  reader.load_network();
  Progress progress(observer, "reading images", samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Reading reading;
    Prediction prediction{.memory = options.memory};
    try {
      const Tally& found = prediction.tally.emplace(tally(samples[i], reader));
      prediction.answer = static_cast<ClassId>(std::ranges::max_element(found.totals) - found.totals.begin());
      reading.size = found.size;
    } catch (const BrokenNetwork&) {
      throw;
    } catch (const Error& error) {
      prediction = {.failure = reading.failure = error};
    }
    progress.advance();
    receive(i, {&reading, 1}, {&prediction, 1});
  }
}

std::size_t PixelHead::training_samples(const TrainingRecord& record) const {
  return std::reduce(record.class_sizes.begin(), record.class_sizes.end());
}

std::string PixelHead::short_name(const FeatureSpace& space) const {
  return fmt::format("{}, {} features", task->name, space.name);
}

std::string PixelHead::trained_on(const Model::Contents& model) const {
  return fmt::format("{} of {}", count_of(training_samples(model.record), mark_noun()),
                     count_of(classes.size(), "class"));
}

void PixelHead::add_figures(const Model::Contents& model, Figures& figures) const {
  const std::string bands = view.channels.is_colour ? "colours" : count_of(view.channels.bands, "band");
  std::string seen = scorer.scales == 0
                         ? fmt::format("each pixel's own {}, since its surroundings did not help", bands)
                         : fmt::format("filters of the {} at {}", bands, count_of(scorer.scales, "scale"));
  if (scorer.patches) seen += fmt::format(", and the network's patches of {} pixels", view.cell);
  figures.emplace_back("task", task->name);
  figures.emplace_back("features", seen);
  add_network_figures(model.extractor.space(), "a window", figures);
  figures.emplace_back("validation",
                       fmt::format("{} {} on held-out marks.{}", task->unit.amount(model.record.validation_error),
                                   task->unit.noun, task->unit.explanation()));
}

Table PixelHead::class_table(const TrainingRecord& record) const {
  Table table{{"class", "value", std::string(mark_noun()) + 's'}, "lrr"};
  for (std::size_t c = 0; c < classes.size(); ++c)
    table.rows.push_back({classes[c], std::to_string(marks.values[c]), std::to_string(record.class_sizes[c])});
  return table;
}

void PixelHead::add_json(const Model::Contents& model, OrderedJson& object) const {
  object.update({{"task", task->name},
                 {"values", marks.values},
                 {"scales", scorer.scales},
                 {"landmarks", scorer.pixels.landmarks.rows()},
                 {"validation_error", model.record.validation_error}});
  if (!marks.background.empty()) object["background"] = as_utf8(marks.background);
  if (scorer.patches) object["patch_pixels"] = view.cell;
}

const PixelHead& pixel_head_of(const Model& model) {
  if (const auto* head = head_if<PixelHead>(model)) return *head;
  throw UsageError(fmt::format("the model is {}, and was not trained on pixels", model.task().model_noun));
}

bool PixelTest::would_show(std::size_t mistakes) const {
  return mistakes > 0 && (exhibits.size() < kListTiles || mistakes > exhibits.back().mistakes);
}

void PixelTest::show(Exhibit exhibit) {
  const auto place = std::ranges::upper_bound(exhibits, exhibit.mistakes, std::greater(), &Exhibit::mistakes);
  exhibits.insert(place, std::move(exhibit));
  if (exhibits.size() > kListTiles) exhibits.pop_back();
}

void PixelTest::add_counts(std::size_t image, const ImageCounts& own) {
  for (const auto& [key, count] : own)
    counts.push_back({image, std::get<0>(key), std::get<1>(key), std::get<2>(key), count});
}

void PixelTest::add(PixelTest other, std::size_t round) {
  for (const Count& count : other.counts) counts.emplace_back(count).round = round;
  for (const Probe& probe : other.probes) probes.emplace_back(probe).round = round;
  for (Exhibit& exhibit : other.exhibits) show(std::move(exhibit));
  tolerance = std::max(tolerance, other.tolerance);
}

PixelTask::Learned PixelTask::learn(MarkedImages data, PixelReader& reader, const Options& options) const {
  FoldedMarks marks{std::move(data)};
  marks.units = assign_units(marks.data);
  marks.folds = std::min(options.effort.folds, marks.units.count);
  marks.fold_of = deal_units(marks.data, marks.units.count, marks.folds, options.seed);
  return learn_from(marks, reader, options);
}

std::vector<Observation> PixelTask::observe(const PixelTest& test) const {
  std::vector<Observation> parts;
  for (const PixelTest::Count& count : test.counts) {
    const bool is_right = count.truth == count.predicted;
    if (count.count > 0)
      parts.push_back(
          {count.unit, is_right ? 0.0 : 1.0, static_cast<double>(count.count) * (is_right ? weight_of_right() : 1)});
  }
  return parts;
}

double PixelTask::miss(const Outcome& /*outcome*/) const {
  throw UsageError(model_noun + " is scored on images and their `masks`");
}

}  // namespace svmtool
