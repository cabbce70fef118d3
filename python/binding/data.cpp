// Samples and their features. Arrays are copied as they come in, so no call depends on memory that Python may change.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>
#include <opencv2/core/mat.hpp>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "binding.hpp"
#include "monitor.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/image.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/network.hpp"
#include "svmtool/vectors.hpp"

namespace svmtool::python {
namespace {

/// `pixels` are height x width x channels, with red first. The library has OpenCV's order, with blue first.
template <class T>
void set_pixels(Sample& sample, const Array<T, 3>& pixels) {
  if (pixels.size() == 0 || std::max(pixels.shape(0), pixels.shape(1)) > INT_MAX || pixels.shape(2) > 4)
    throw Error(sample.name() + " does not have the shape of an image");
  const auto extent = [&](std::size_t axis) { return static_cast<int>(pixels.shape(axis)); };
  sample.pixels.emplace(extent(0), extent(1), CV_MAKETYPE(cv::traits::Depth<T>::value, extent(2)));
  std::memcpy(sample.pixels->data, pixels.data(), pixels.nbytes());
  const std::size_t channels = pixels.shape(2);
  if (channels < 3) return;
  T* const end = sample.pixels->ptr<T>() + pixels.size();
  for (T* pixel = sample.pixels->ptr<T>(); pixel != end; pixel += channels) std::swap(pixel[0], pixel[2]);
}

Vectors dense_vectors(const Array<float, 2>& matrix) {
  Vectors vectors(matrix.shape(0), matrix.shape(1));
  std::copy_n(matrix.data(), matrix.size(), vectors.values().begin());
  return vectors;
}

/// From compressed sparse rows, whose columns ascend.
Vectors sparse_vectors(std::size_t cols, const Array<std::uint64_t, 1>& starts, const Array<std::uint64_t, 1>& columns,
                       const Array<float, 1>& values) {
  Vectors vectors = Vectors::sparse(cols);
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    if (starts(i + 1) > std::min(columns.size(), values.size())) throw Error("the sparse matrix is damaged");
    vectors.resize_rows(i + 1);
    for (std::size_t k = starts(i); k < starts(i + 1); ++k) vectors.put(columns(k), values(k));
  }
  return vectors;
}

void bind_samples(nb::module_& core) {
  core.attr("max_pixels") = kDefaultMaxPixels;
  nb::class_<Sample>(core, "Sample")
      .def(nb::init<std::string, Target, std::string>(), nb::arg(), nb::arg().none(), nb::arg())
      .def_ro("target", &Sample::target)
      .def_ro("group", &Sample::group)
      .def_prop_ro("name", &Sample::name)
      .def("set_encoded",
           [](Sample& sample, const nb::bytes& content) {
             sample.encoded = std::make_shared<const std::string>(content.c_str(), content.size());
           })
      .def("set_pixels", set_pixels<std::uint8_t>, nb::arg().noconvert())
      .def("set_pixels", set_pixels<std::uint16_t>, nb::arg().noconvert())
      .def("set_pixels", set_pixels<std::int16_t>, nb::arg().noconvert())
      .def("set_pixels", set_pixels<float>, nb::arg().noconvert());
  nb::class_<Skipped>(core, "Skipped")
      .def_ro("path", &Skipped::path)
      .def_ro("reason", &Skipped::reason)
      .def_ro("advice", &Skipped::advice);
  nb::class_<Dataset>(core, "Dataset")
      .def(nb::init<std::vector<Sample>>())
      .def_ro("samples", &Dataset::samples, nb::rv_policy::copy)
      .def_ro("skipped", &Dataset::skipped, nb::rv_policy::copy);
  core.def("read_dataset", [](const std::string& path, const LoadOptions& options, Monitor& monitor) {
    return monitor.run([&] { return read_dataset(path, options, monitor); });
  });
  core.def("read_good_parts", [](const std::string& path, const std::vector<std::string>& good, Monitor& monitor) {
    return monitor.run([&] { return read_good_parts(path, {.classes = good}, monitor); });
  });
}

void bind_features(nb::module_& core) {
  nb::class_<FeatureSpace>(core, "FeatureSpace")
      .def_rw("columns", &FeatureSpace::columns)
      .def_prop_ro("dimensions", &FeatureSpace::dimensions)
      .def_prop_ro("has_own_range", &FeatureSpace::has_own_range)
      .def_prop_ro("of_images", [](const FeatureSpace& space) { return space.extractor != nullptr; });
  nb::class_<Features>(core, "Features")
      .def_rw("space", &Features::space)
      .def_ro("samples", &Features::samples, nb::rv_policy::copy)
      .def_ro("skipped", &Features::skipped, nb::rv_policy::copy)
      .def("vectors", [](const Features& data) { return copy_of(data.vectors.dense()); });
  core.def("dense_features", [](std::vector<Sample> samples, const Array<float, 2>& matrix) {
    return table_features(std::move(samples), dense_vectors(matrix));
  });
  core.def("sparse_features", [](std::vector<Sample> samples, std::size_t cols, const Array<std::uint64_t, 1>& starts,
                                 const Array<std::uint64_t, 1>& columns, const Array<float, 1>& values) {
    return table_features(std::move(samples), sparse_vectors(cols, starts, columns, values));
  });
  core.def("extract_features", [](const Dataset& images, const LoadOptions& options, Monitor& monitor) {
    return monitor.run([&] { return extract_features(images, options, monitor); });
  });
  core.def("load_features", [](const std::string& path, const LoadOptions& options, Monitor& monitor) {
    return monitor.run([&] { return load_features({path}, options, monitor); });
  });
  core.def("save_features", [](const Features& data, const std::string& path, Monitor& monitor) {
    return monitor.run([&] {
      save_features(data, path, monitor);
      return std::monostate();
    });
  });
  core.attr("default_network") = kDefaultNetwork;
  core.def("fetch_network", [](const std::string& name, Monitor& monitor) {
    return monitor.run([&] { return fetch_network(name, monitor); });
  });
}

}  // namespace

void bind_data(nb::module_& core) {
  bind_samples(core);
  bind_features(core);
}

}  // namespace svmtool::python
