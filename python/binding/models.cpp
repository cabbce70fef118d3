// Training, models, and their answers.
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "binding.hpp"
#include "monitor.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/heat_maps.hpp"
#include "svmtool/model.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

namespace svmtool::python {
namespace {

/// An array has no place for a missing answer, so a failure is an error.
void require_answer(const Sample& sample, const Prediction& prediction) {
  if (const std::optional<Error>& failure = prediction.failure)
    throw Error(printable(sample.name()) + ": " + failure->what(), failure->advice(), failure->diagnosis());
}

std::vector<Prediction> predict_rows(const Model& model, const Features& data, Observer& observer) {
  std::vector<Prediction> predictions = predict(model, data, observer);
  for (std::size_t i = 0; i < predictions.size(); ++i) require_answer(data.samples[i], predictions[i]);
  return predictions;
}

std::vector<Prediction> predict_images(const Model& model, std::span<const Sample> samples,
                                       const ExtractorOptions& options, Observer& observer) {
  std::vector<Prediction> predictions;
  const auto keep = [&](std::span<const Answer> answers) {
    for (const Answer& answer : answers) {
      require_answer(answer.sample, answer.prediction);
      predictions.push_back(answer.prediction);
    }
  };
  PredictionStream stream(model, {options}, keep, observer);
  stream.answer(samples);
  stream.finish();
  return predictions;
}

/// Height x width x BGR.
nb::object heat_map(const Model& model, const Sample& sample, const Finding& finding, Monitor& monitor) {
  const cv::Mat drawn = monitor.run([&] { return draw_heat_map(model, sample, finding).clone(); });
  const auto extent = [](int size) { return static_cast<std::size_t>(size); };
  return nb::ndarray<nb::numpy, std::uint8_t>(drawn.data, {extent(drawn.rows), extent(drawn.cols), 3})
      .cast(nb::rv_policy::copy);
}

void bind_model(nb::module_& core) {
  nb::class_<Model>(core, "Model")
      .def_static("load", nb::overload_cast<const std::string&>(&Model::load), nb::call_guard<nb::gil_scoped_release>())
      .def("save",
           [](const Model& model, const std::string& path, bool force) {
             const nb::gil_scoped_release release;
             const auto forced = force ? std::make_optional<ForcedOutputs>() : std::nullopt;
             model.save(path);
           })
      .def(
          "export_onnx",
          [](const Model& model, const std::string& path, const std::optional<std::string>& network, bool force,
             Monitor& monitor) {
            return monitor.run([&] {
              const auto forced = force ? std::make_optional<ForcedOutputs>() : std::nullopt;
              model.export_onnx(path, network, monitor);
              return std::monostate();
            });
          },
          nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("self_contained",
           [](const Model& model, Monitor& monitor) {
             return monitor.run([&] { return model.self_contained(monitor); });
           })
      .def("json", [](const Model& model) { return report(model, Format::Json); })
      .def_prop_ro("space", &Model::space)
      .def_prop_ro("targets", [](const Model& model) { return model.task().targets; })
      .def_prop_ro("classes", &Model::classes)
      .def_prop_ro("positive", &Model::positive)
      .def_prop_ro("threshold", &Model::threshold)
      .def_prop_ro("task", [](const Model& model) { return model.task().name; })
      .def_prop_ro("gives_confidence", &Model::gives_confidence);
  core.def("train", [](const Features& data, const TrainingOptions& options, Monitor& monitor) {
    return monitor.run([&] { return train(data, options, monitor).model; });
  });
  nb::class_<TrainedOnGoodParts>(core, "TrainedOnGoodParts")
      .def_ro("model", &TrainedOnGoodParts::model, nb::rv_policy::copy)
      .def_ro("pictures", &TrainedOnGoodParts::images)
      .def_ro("scores", &TrainedOnGoodParts::scores);
  core.def("train_on_good_parts", [](const Dataset& images, const GoodPartsOptions& options, Monitor& monitor) {
    return monitor.run([&] { return train_on_good_parts(images, options, monitor); });
  });
}

void bind_predictions(nb::module_& core) {
  core.attr("far_novelty") = kFarNovelty;
  nb::class_<DefectRegion>(core, "DefectRegion")
      .def_ro("score", &DefectRegion::score)
      .def_prop_ro("box", [](const DefectRegion& region) {
        return std::tuple(region.box.x, region.box.y, region.box.width, region.box.height);
      });
  nb::class_<Finding>(core, "Finding")
      .def_ro("score", &Finding::score)
      .def_ro("regions", &Finding::regions, nb::rv_policy::copy)
      .def("patches", [](const Finding& finding) { return copy_of(finding.patches); })
      .def_prop_ro("shape", [](const Finding& finding) { return std::pair(finding.size.height, finding.size.width); });
  nb::class_<Estimate>(core, "Estimate")
      .def_ro("value", &Estimate::value)
      .def_prop_ro("interval",
                   [](const Estimate& estimate) { return std::pair(estimate.interval.low, estimate.interval.high); });
  nb::class_<Prediction>(core, "Prediction")
      .def_prop_ro("best", &Prediction::best)
      .def_ro("scores", &Prediction::scores)
      .def_ro("probabilities", &Prediction::probabilities)
      .def_ro("novelty", &Prediction::novelty)
      .def_prop_ro("labels",
                   [](const Prediction& prediction) { return std::get<std::vector<ClassId>>(prediction.answer); })
      .def_prop_ro("estimate", [](const Prediction& prediction) { return std::get<Estimate>(prediction.answer); })
      .def_prop_ro("finding", [](const Prediction& prediction) { return prediction.finding.value(); });
  core.def("predict_rows", [](const Model& model, const Features& data, Monitor& monitor) {
    return monitor.run([&] { return predict_rows(model, data, monitor); });
  });
  core.def("predict_images",
           [](const Model& model, const std::vector<Sample>& samples, const FeatureOptions& options, Monitor& monitor) {
             return monitor.run([&] { return predict_images(model, samples, options, monitor); });
           });
  core.def("draw_heat_map", heat_map);
}

}  // namespace

void bind_models(nb::module_& core) {
  bind_model(core);
  bind_predictions(core);
}

}  // namespace svmtool::python
