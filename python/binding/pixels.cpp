// Segmentation and counting.
#include "svmtool/pixels.hpp"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "binding.hpp"
#include "monitor.hpp"

namespace svmtool::python {
namespace {

/// Height x width.
nb::object pixel_classes(const Model& model, const Sample& image, const FeatureOptions& options, Monitor& monitor) {
  const cv::Mat labels = monitor.run([&] { return segment(model, image, options, monitor); });
  const auto extent = [](int size) { return static_cast<std::size_t>(size); };
  return nb::ndarray<nb::numpy, std::int32_t>(labels.data, {extent(labels.rows), extent(labels.cols)})
      .cast(nb::rv_policy::copy);
}

std::vector<std::tuple<int, int, ClassId, double>> found_objects(const Prediction& prediction) {
  std::vector<std::tuple<int, int, ClassId, double>> objects;
  for (const FoundObject& object : prediction.tally.value().objects)
    objects.emplace_back(object.pixel.x, object.pixel.y, object.label, object.score);
  return objects;
}

}  // namespace

void bind_pixels(nb::module_& core) {
  nb::class_<PixelOptions>(core, "PixelOptions")
      .def(nb::init<LoadOptions, bool, std::uint64_t>())
      .def("set_marks", [](PixelOptions& options, const std::string& masks, bool dots, const std::string& background,
                           const std::vector<std::string>& ignored) {
        options.loading.regions = {.masks = masks, .background = background, .dots = dots};
        options.loading.ignore_labels = ignored;
      });
  core.def("train_on_pixels", [](const std::vector<std::string>& paths, const PixelOptions& options, Monitor& monitor) {
    return monitor.run([&] { return train_on_pixels(paths, options, monitor).model; });
  });
  core.def("evaluate_pixels", [](const Model& model, const std::vector<std::string>& paths, const PixelOptions& options,
                                 Monitor& monitor) {
    return monitor.run([&] {
      return report(evaluate_pixels({model}, paths, options.loading, /*unseen_only=*/true, monitor), Format::Json);
    });
  });
  core.def("segment", pixel_classes);
  core.def("found_objects", found_objects);
}

}  // namespace svmtool::python
