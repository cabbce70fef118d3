// The structs that say what is asked of a call.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "binding.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/image.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/network.hpp"
#include "svmtool/resources.hpp"
#include "svmtool/training.hpp"

namespace svmtool::python {
namespace {

void give(KernelGrid& grid, const std::string& name, std::vector<double> values) {
  const auto* found = std::ranges::find(kParameters, name, &ParameterInfo::name);
  if (found == kParameters.end()) throw UsageError("no kernel has the parameter " + name);
  grid.given[found->parameter] = std::move(values);
}

void bind_loading(nb::module_& core) {
  nb::enum_<TargetKind>(core, "TargetKind")
      .value("Class", TargetKind::Class)
      .value("Number", TargetKind::Number)
      .value("Set", TargetKind::Set);
  nb::enum_<Part>(core, "Part").value("Train", Part::Train).value("All", Part::All);
  nb::enum_<Precision>(core, "Precision").value("int8", Precision::Int8).value("float", Precision::Float);
  nb::class_<IntensityRange>(core, "IntensityRange").def(nb::init<double, double>());
  nb::class_<FeatureSet>(core, "FeatureSet").def_ro("name", &FeatureSet::name);
  core.def("parse_feature_set", [](const std::string& text) { return parse_feature_set(text); });
  core.def("frozen_set", frozen_set);
  nb::class_<FeatureBudget>(core, "FeatureBudget").def(nb::init<std::size_t>());
  core.def("default_memory_budget", default_memory_budget);

  nb::class_<FeatureOptions>(core, "FeatureOptions")
      .def(nb::init<>())
      .def_rw("sets", &FeatureOptions::sets)
      .def_rw("bins", &FeatureOptions::bins)
      .def_rw("max_side", &FeatureOptions::max_side)
      .def_rw("range", &FeatureOptions::range)
      .def_rw("network", &FeatureOptions::network)
      .def_rw("network_side", &FeatureOptions::network_side)
      .def_rw("precision", &FeatureOptions::precision)
      .def_rw("cache_bytes", &FeatureOptions::cache_bytes)
      .def_rw("memory", &FeatureOptions::memory);
  nb::class_<LoadOptions>(core, "LoadOptions")
      .def(nb::init<>())
      .def_rw("features", &LoadOptions::features)
      .def_rw("memory", &LoadOptions::memory)
      .def_rw("independent", &LoadOptions::independent)
      .def_rw("need_labels", &LoadOptions::need_labels)
      .def_rw("usual_part", &LoadOptions::usual_part)
      .def_rw("targets", &LoadOptions::targets);
}

void bind_learning(nb::module_& core) {
  nb::class_<KernelGrid>(core, "KernelGrid")
      .def("choose", [](KernelGrid& grid, const std::string& names) { grid.choose(names); })
      .def("give", give)
      .def_rw("costs", &KernelGrid::costs);
  nb::enum_<Split>(core, "Split")
      .value("auto", Split::Auto)
      .value("shuffled", Split::Shuffled)
      .value("ordered", Split::Ordered);
  nb::enum_<Flips>(core, "Flips").value("none", Flips::None).value("mirror", Flips::Mirror).value("all", Flips::All);
  nb::class_<TuningOptions>(core, "TuningOptions")
      .def_rw("epochs", &TuningOptions::epochs)
      .def_rw("flips", &TuningOptions::flips)
      .def_rw("side", &TuningOptions::side)
      .def_rw("resumable", &TuningOptions::resumable);
  nb::class_<TrainingOptions>(core, "TrainingOptions")
      .def(nb::init<>())
      .def_rw("grid", &TrainingOptions::grid)
      .def_rw("split", &TrainingOptions::split)
      .def_rw("balanced", &TrainingOptions::balanced)
      .def_rw("seed", &TrainingOptions::seed)
      .def_rw("memory", &TrainingOptions::memory)
      .def_rw("feature_sets", &TrainingOptions::feature_sets)
      .def_rw("standardize", &TrainingOptions::standardize)
      .def_rw("epsilon", &TrainingOptions::epsilon)
      .def_rw("tuning", &TrainingOptions::tuning)
      .def("validate", &TrainingOptions::validate)
      .def("budget", training_budget);
  nb::class_<CvOptions>(core, "CvOptions")
      .def(nb::init<TrainingOptions, std::size_t, std::size_t, bool>())
      .def("validate", &CvOptions::validate)
      .def("budget", cv_budget);
  nb::class_<GoodPartsOptions>(core, "GoodPartsOptions")
      .def(nb::init<double, std::uint64_t, LoadOptions, std::vector<std::string>>());
}

}  // namespace

void bind_options(nb::module_& core) {
  bind_loading(core);
  bind_learning(core);
}

}  // namespace svmtool::python
