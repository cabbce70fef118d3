#include "learning/task.hpp"
#include "nn/hub.hpp"

namespace svmtool {

const TaskInfo& Model::task() const { return *contents_->head->task; }
const FeatureSpace& Model::space() const { return contents_->extractor.space(); }
const std::vector<std::string>& Model::classes() const { return contents_->head->classes; }
double Model::threshold() const { return contents_->head->alarm.value_or(Alarm()).threshold; }
bool Model::gives_confidence() const { return contents_->head->gives_confidence(); }
bool Model::gives_novelty() const { return contents_->head->gives_novelty(); }
const std::string& Model::target_column() const { return contents_->record.target_column; }

std::optional<ClassId> Model::positive() const {
  const std::optional<Alarm>& alarm = contents_->head->alarm;
  return alarm ? std::optional(alarm->positive) : std::nullopt;
}

Model Model::with_threshold(double threshold, const std::optional<std::string>& positive) const {
  if (!std::isfinite(threshold)) throw UsageError("`threshold` must be a finite number");
  task_of(*this).require_use_of("threshold");
  task_of(*this).require_use_of("positive", positive.has_value());
  Model changed = *this;
  changed.contents_ = std::make_shared<const Contents>(
      Contents{contents_->extractor, contents_->head->with_threshold(threshold, positive), contents_->record});
  return changed;
}

Model Model::with_recorded_options(std::map<std::string, std::string> options) const {
  Contents contents = *contents_;
  options.merge(contents.record.options);
  contents.record.options = std::move(options);
  return Model(std::make_shared<const Contents>(std::move(contents)));
}

Model Model::self_contained(Observer& observer) const {
  const NetworkSettings* network = network_of(space());
  if (network == nullptr || network->weights) return *this;
  FeatureSpace whole = space();
  ExtractorSettings settings = *whole.extractor;
  const NetworkWeights weights(*network, std::nullopt, observer);
  weights.verify();
  settings.network.value().weights = std::make_shared<const std::string>(weights.bytes());
  set_extractor(whole, settings);
  const HeadPointer head = contents_->head->with_settings(settings);
  return make_model(whole, head ? head : contents_->head, contents_->record);
}

}  // namespace svmtool
