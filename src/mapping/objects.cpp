#include "mapping/objects.hpp"

#include <numeric>

namespace svmtool {

void ObjectFinder::add(const cv::Rect& window, std::span<const MapCell> answers) {
  for (int y = 0; y < window.height; ++y) {
    const std::span row = answers.subspan(static_cast<std::size_t>(y) * window.width, window.width);
    for (int x = 0, end = 1; x < window.width; x = end++) {
      while (end < window.width && row[end].kind == row[x].kind && row[end].best == row[x].best) ++end;
      if (row[x].kind == MapCell::Labelled) runs_.add({window.y + y, window.x + x, window.x + end, row[x].best});
    }
  }
}

std::vector<MapObject> ObjectFinder::finish(const MapGrid& grid, const PixelAreas& areas) && {
  std::vector<Run> runs = std::move(runs_).take();
  DisjointSets joined(runs.size());
  for_each_touching(runs, [&](std::size_t i, std::size_t j) {
    if (runs[i].region == runs[j].region) joined.join(i, j);
  });

  // Until the end, an object's measures are in cells, and its centre is a sum.
  std::vector<MapObject> objects;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Run& run = runs[i];
    if (joined.root(i) == i) objects.push_back({run.region});
    run.region = joined.root(i) == i ? static_cast<std::uint32_t>(objects.size() - 1) : runs[joined.root(i)].region;
    MapObject& object = objects[run.region];
    const int length = run.end - run.first;
    object.centre += cv::Point2d(run.first + length / 2.0, run.y + 0.5) * length;
    object.box |= cv::Rect(run.first, run.y, length, 1);
    object.pixels += length;
    const std::vector<double> each = areas.along({run.first, run.y}, length);
    object.square_metres += std::reduce(each.begin(), each.end());
  }
  const cv::Size2d cell(1.0 * grid.pixels.width / grid.cells.width, 1.0 * grid.pixels.height / grid.cells.height);
  const auto in_pixels = [&](cv::Point2d place) { return cv::Point2d(place.x * cell.width, place.y * cell.height); };
  for (MapObject& object : objects) {
    object.centre = in_pixels(object.centre / object.pixels) - cv::Point2d(0.5, 0.5);
    object.box = {cv::Point(in_pixels(object.box.tl())), cv::Point(in_pixels(object.box.br()))};
    object.pixels *= cell.area();
  }
  return objects;
}

}  // namespace svmtool
