#include "model/model.hpp"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "features/feature_space.hpp"
#include "features/networks/hub.hpp"
#include "model/classifier.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/network.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {

Model make_model(FeatureSpace space, ClassifierHead head, TrainingRecord record) {
  return Model(std::make_shared<const Model::Contents>(
      Model::Contents{Extractor(std::move(space)), PackedClassifier(std::move(head)), std::move(record)}));
}

const ClassifierHead& classifier_of(const Model& model) {
  return std::get<PackedClassifier>(model.contents().head).head();
}

std::vector<Prediction> predict_rows(const Model& model, VectorsView features, std::span<const std::size_t> rows) {
  return std::visit([&](const auto& head) { return head.predict(features, rows, whole_space(model.space())); },
                    model.contents().head);
}

const FeatureSpace& Model::space() const { return contents_->extractor.space(); }
const TrainingRecord& Model::record() const { return contents_->record; }
const std::vector<std::string>& Model::classes() const { return classifier_of(*this).classes; }
const Kernel& Model::kernel() const { return classifier_of(*this).kernel; }
bool Model::gives_confidence() const { return classifier_of(*this).calibration.has_value(); }
bool Model::gives_novelty() const { return !classifier_of(*this).references.sizes.empty(); }

Model Model::self_contained(Observer& observer) const {
  const NetworkSettings* network = network_of(space());
  if (network == nullptr || network->weights) return *this;
  FeatureSpace whole = space();
  whole.extractor.value().network.value().weights =
      std::make_shared<const std::string>(NetworkWeights(*network, std::nullopt, observer).bytes());
  return Model(std::make_shared<const Contents>(Contents{Extractor(whole), contents_->head, record()}));
}

}  // namespace svmtool
