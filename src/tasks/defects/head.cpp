#include "tasks/defects/head.hpp"

#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "base/phrases.hpp"
#include "tasks/classes/detection.hpp"
#include "tasks/defects/task.hpp"

namespace svmtool {
namespace {

Prediction predict_patches(const GoodPartsHead& head, const ImagePatches& patches) {
  const std::vector<float> distances = head.memory->distances(patches.tokens);
  Finding finding{.score = image_distance(distances, head.extractor.network()) / head.unit,
                  .patches = Matrix<float>(patches.grid.height, patches.grid.width),
                  .size = patches.image.full_size};
  std::ranges::transform(distances, finding.patches.values().begin(),
                         [&](float distance) { return static_cast<float>(distance / head.unit); });
  const bool defective = finding.score > head.threshold();
  if (defective) finding.regions = find_regions(finding, head.threshold());
  return {.answer = defective ? kDefect : kGood, .finding = std::move(finding)};
}

/// The pixels of an image of `size` that `box` covers on a map of `cells`.
cv::Rect in_pixels(const cv::Rect& box, cv::Size cells, cv::Size size) {
  const double across = static_cast<double>(size.width) / cells.width;
  const double down = static_cast<double>(size.height) / cells.height;
  return cv::Rect(cv::Point(cvFloor(box.x * across), cvFloor(box.y * down)),
                  cv::Point(cvCeil(box.br().x * across), cvCeil(box.br().y * down))) &
         cv::Rect({}, size);
}

}  // namespace

GoodPartsHead::GoodPartsHead(PatchExtractor patches)
    : Head(defects_task(), {"defect", "good"}), extractor(std::move(patches)) {}

void GoodPartsHead::predict_images(std::span<const Sample> samples, const VectorExtractor& /*unused*/,
                                   const PassOptions& options, const Receiver& receive, Observer& observer) const {
  const std::size_t threads = extractor.threads_within(options.memory.bytes, std::max(options.memory.held, size()));
  const FeatureBudget budget{options.memory.bytes, std::max(options.memory.held, size()) + extractor.workspace(0)};
  std::vector<Prediction> batch(PatchExtractor::kBatchEach * threads);
  const auto visit = [&](std::size_t position, const ImagePatches& patches) {
    batch[position % batch.size()] = predict_patches(*this, patches);
  };
  const auto hand_on = [&](std::size_t first, std::span<Reading> readings) {
    for (std::size_t i = 0; i < readings.size(); ++i) {
      if (readings[i].failure) batch[i] = {.failure = readings[i].failure};
      batch[i].memory = budget;
    }
    receive(first, readings, std::span(batch).first(readings.size()));
  };
  extractor.extract(samples, options, threads, visit, hand_on, "inspecting", observer);
}

HeadPointer GoodPartsHead::with_threshold(double limit, const std::optional<std::string>& /*positive*/) const {
  if (limit < 0) throw UsageError("`threshold` must be at least 0, as the scores of a good-parts model are");
  auto changed = std::make_shared<GoodPartsHead>(*this);
  changed->alarm = {kDefect, limit};
  return changed;
}

HeadPointer GoodPartsHead::with_settings(const ExtractorSettings& settings) const {
  auto changed = std::make_shared<GoodPartsHead>(*this);
  changed->extractor = PatchExtractor(settings);
  return changed;
}

void GoodPartsHead::write(nlohmann::json& header, ContainerWriter& file) const {
  header.update({{"head", task->heads.front()},
                 {"patches", memory->tokens().rows()},
                 {"unit", unit},
                 {"good_names", good_names},
                 {"alarm", stored_alarm(alarm.value())}});
  file.put_bytes("patch_tokens", bytes_of(memory->tokens().values()));
}

HeadPointer read_good_parts_head(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space) {
  const NetworkSettings* network = network_of(space);
  if (network == nullptr) file.damaged("it has patches, but no network");
  const std::size_t count = file.count(header.at("patches"), 1, PatchMemory::kCapacity);
  const auto values = file.numbers<std::uint8_t>("patch_tokens", count * token_size(*network));
  Tokens tokens(count, token_size(*network));
  std::ranges::copy(values, tokens.values().begin());
  auto head = std::make_shared<GoodPartsHead>(PatchExtractor(*space.extractor));
  head->memory = std::make_shared<const PatchMemory>(std::move(tokens));
  head->unit = file.positive(header.at("unit"));
  head->good_names = header.value("good_names", std::set<std::string>());
  const Alarm& alarm = head->alarm.emplace(read_alarm(header.at("alarm"), file));
  file.require(head->unit > 1e-9 && head->unit < 1e9 && alarm.positive == kDefect && alarm.threshold >= 0,
               "its threshold is out of range");
  return head;
}

std::string GoodPartsHead::trained_on(const Model::Contents& model) const {
  return count_of(training_samples(model.record), "good image");
}

void GoodPartsHead::add_figures(const Model::Contents& model, Figures& figures) const {
  const FeatureSpace& space = model.extractor.space();
  figures.emplace_back("remembers",
                       fmt::format("{} patches{}", memory->tokens().rows(), decoding_text(space, /*with_size=*/false)));
  add_network_figures(space, "on the shorter side", figures);
  figures.emplace_back("threshold", alarm_text(alarm.value(), classes, "false alarms", "held-out part"));
}

void GoodPartsHead::add_json(const Model::Contents& /*model*/, OrderedJson& object) const {
  object.update({{"good_only", true}, {"patches", memory->tokens().rows()}});
  object.update(alarm_json(alarm.value(), classes, "false_alarms"));
}

const GoodPartsHead& good_parts_of(const Model& model) {
  if (const auto* head = head_if<GoodPartsHead>(model)) return *head;
  throw UsageError(fmt::format("the model is {}, and was not trained on good parts alone", model.task().model_noun));
}

std::size_t worst_patches(const NetworkSettings& network) {
  const std::size_t side = network.side / network.shape.patch;
  return std::max<std::size_t>(1, side * side / 100);
}

double image_distance(std::vector<float> distances, const NetworkSettings& network) {
  const std::size_t worst = std::min(worst_patches(network), distances.size());
  std::ranges::partial_sort(distances, distances.begin() + worst, std::greater());
  return std::accumulate(distances.begin(), distances.begin() + worst, 0.0) / static_cast<double>(worst);
}

cv::Mat score_map(const Finding& finding, cv::Size size) {
  const Matrix<float>& patches = finding.patches;
  const cv::Mat column(static_cast<int>(patches.values().size()), 1, CV_32F,
                       const_cast<float*>(patches.values().data()));
  cv::Mat map;
  cv::resize(column.reshape(1, static_cast<int>(patches.rows())), map, size, 0, 0, cv::INTER_LINEAR);
  return map;
}

std::vector<DefectRegion> find_regions(const Finding& finding, double threshold) {
  constexpr int kCellsEach = 5;  // Odd, so that a cell lies at the centre of each patch, and has its very score.
  const cv::Size grid(static_cast<int>(finding.patches.cols()), static_cast<int>(finding.patches.rows()));
  const cv::Mat map = score_map(finding, grid * kCellsEach);
  double worst = 0;
  cv::minMaxLoc(map, nullptr, &worst);
  cv::Mat areas;
  cv::Mat boxes;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(map >= std::min(threshold, worst), areas, boxes, centres);

  std::vector<DefectRegion> regions;
  for (int area = 1; area < count; ++area) {
    const cv::Rect box(boxes.at<int>(area, cv::CC_STAT_LEFT), boxes.at<int>(area, cv::CC_STAT_TOP),
                       boxes.at<int>(area, cv::CC_STAT_WIDTH), boxes.at<int>(area, cv::CC_STAT_HEIGHT));
    const cv::Mat own = areas(box) == area;
    double peak = 0;
    cv::Point at;
    cv::minMaxLoc(map(box), nullptr, &peak, nullptr, &at, own);
    // Good images have specks above the threshold too, so those are no regions beside a worse one.
    const bool speck = cv::countNonZero(own) < kCellsEach * kCellsEach;
    if (peak < worst / 2 || (speck && peak < worst)) continue;
    // Attention spreads a gross defect's score far around it, so a box ends where that has halved.
    const cv::Rect patch(at - cv::Point(kCellsEach / 2, kCellsEach / 2), cv::Size(kCellsEach, kCellsEach));
    const cv::Rect core = (cv::boundingRect(own & (map(box) >= peak / 2)) | patch) + box.tl();
    regions.push_back({in_pixels(core, map.size(), finding.size), peak});
  }
  std::ranges::stable_sort(regions, std::greater(), &DefectRegion::score);
  return regions;
}

}  // namespace svmtool
