#include <opencv2/core.hpp>

#include "mapping/mapper.hpp"

namespace svmtool {
namespace {

/// The cells of one window, and what a sample of its pixels showed.
struct MappedWindow {
  std::vector<MapCell> cells;
  std::size_t probed = 0;
  std::size_t far = 0;
};

class SegmentationMapper : public Mapper {
 public:
  SegmentationMapper(const SegmentationHead& head, const MapOptions& options) : head_(head), options_(options) {
    if (options.tile || options.range || options.rgb_bands)
      throw UsageError("a segmentation reads an image as in training, so `tile`, `range` and `rgb_bands` do not apply");
    decode = head.view.settings.decode;
    decode.max_pixels = options.max_pixels.value_or(decode.max_pixels);
    decode.pages = options.pages.value_or(decode.pages);
    legend = make_legend(head.classes, head.marks.values);
    is_segmentation = true;
  }

  void require_suitable(Scene& scene, Observer& /*observer*/) const override {
    head_.view.channels.require_like(scene.read({0, 0, 1, 1}));
  }

  double sweep(std::unique_ptr<Scene> scene, const std::string& image, const MapGrid& grid,
               const ExtractorOptions& reading, const TakeWindow& take, Observer& observer) const override {
    constexpr int kProbedRows = 32;
    PixelView view = head_.view;
    view.settings.decode = decode;
    PixelReader reader(view, reading, head_.classes.size(), /*remembers=*/false, observer);
    reader.load_network();
    scene.reset();  // The reader opens it for itself.
    std::vector<cv::Rect> areas = grid.windows({kWindowSide, kWindowSide});
    for (cv::Rect& area : areas) area = grid.pixels_of(area);

    Progress progress(observer, "mapping", areas.size());
    std::size_t probed = 0;
    std::size_t far = 0;
    const auto hand_on = [&](const cv::Rect& area, const MappedWindow& window) {
      take(grid.cells_in(area), window.cells);
      probed += window.probed;
      far += window.far;
      progress.advance();
    };
    const auto digest = [&](const WindowScores& scores) { return cells_of(scores, grid); };
    naming_file(image, [&] {
      head_.scorer.sweep(reader, {image}, areas, {.novelty_step = options_.abstention.max_novelty ? 1 : kProbedRows},
                         digest, hand_on);
    });
    return share(far, probed);
  }

 private:
  [[nodiscard]] MappedWindow cells_of(const WindowScores& scores, const MapGrid& grid) const {
    const ClassPlane labels = best_classes(scores);
    const Plane confidences = head_.confidences(scores);
    const Abstention& rule = options_.abstention;
    const cv::Rect cells = grid.cells_in(scores.area);
    MappedWindow window{std::vector<MapCell>(cells.area())};
    MapCell* next = window.cells.data();
    grid.for_each_cell(cells, [&](cv::Point /*cell*/, cv::Point pixel) {
      MapCell& answer = *next++;
      const cv::Point at = pixel - scores.area.tl();
      if (labels(at) < 0) return;
      const float novelty = scores.novelty(at);
      window.probed += novelty > 0 ? 1 : 0;
      window.far += novelty > kFarNovelty ? 1 : 0;
      const MapCell::Kind kind = !rule.reason(std::nullopt, novelty).empty()           ? MapCell::Unfamiliar
                                 : !rule.reason(confidences(at), std::nullopt).empty() ? MapCell::Uncertain
                                                                                       : MapCell::Labelled;
      answer = {kind, static_cast<std::uint8_t>(std::clamp(cvRound(100 * confidences(at)), 1, 100)),
                static_cast<std::uint16_t>(labels(at))};
    });
    return window;
  }

  const SegmentationHead& head_;
  const MapOptions& options_;
};

}  // namespace

std::unique_ptr<Mapper> segmentation_mapper(const SegmentationHead& head, const MapOptions& options) {
  return std::make_unique<SegmentationMapper>(head, options);
}

}  // namespace svmtool
