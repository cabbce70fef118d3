#include "learning/kernel_head.hpp"

#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "data/targets.hpp"
#include "kernel/gram.hpp"
#include "learning/evidence.hpp"
#include "learning/grid_point.hpp"

namespace svmtool {
namespace {

Prediction answer_for(const KernelHead& head, VectorsView sample, std::vector<double> scores) {
  if (head.kernel.type->needs_non_negative() && has_negative_value(sample)) {
    return {.failure = Error(
                fmt::format("a feature is negative, which the {} kernel does not allow", head.kernel.type->name))};
  }
  if (!std::ranges::all_of(scores, [](double score) { return std::abs(score) < 1e200; }))
    return {.failure = Error("the features are too large for the model's kernel")};
  return head.answer(std::move(scores));
}

}  // namespace

PackedRows packed_like(VectorsView stored, VectorsView samples) {
  if (samples.is_sparse() == stored.is_sparse()) return PackedRows(samples);
  Vectors alike = stored.is_sparse() ? Vectors::sparse(stored.cols) : Vectors(0, stored.cols);
  alike.append(samples);
  return PackedRows(alike);
}

Matrix<double> KernelMachines::decisions(VectorsView weighted) const {
  constexpr std::size_t kVectorsAtOnce = 4096;
  const VectorsView support = support_vectors;
  const PackedRows samples = packed_like(support, weighted);
  Matrix<float> values(std::min(kVectorsAtOnce, support.rows), weighted.rows);
  Matrix<double> sums(machines.size(), weighted.rows);
  for (std::size_t first = 0; first < support.rows; first += kVectorsAtOnce) {
    values.resize_rows(std::min(kVectorsAtOnce, support.rows - first));
    measure_rows(kernel.type->measure, support.row_range(first, values.rows()), samples, 0, weighted.rows,
                 values.view());
    kernel.map(values.values());
    for (std::size_t m = 0; m < machines.size(); ++m) machines[m].add_terms(values, first, sums.row(m));
  }
  for (std::size_t m = 0; m < machines.size(); ++m) {
    for (double& sum : sums.row(m)) sum += machines[m].bias;
  }
  return sums;
}

std::vector<Prediction> KernelHead::predict(VectorsView features, std::span<const std::size_t> rows,
                                            const Subspace& part) const {
  // Each value of a sparse support vector is looked up among those of the batch, which pays only for a larger one.
  const std::size_t batch = (support_vectors.is_sparse() ? 4 : 1) * PackedRows::kPanel;
  std::vector<Prediction> predictions(rows.size());
  parallel_chunks(rows.size(), batch, [&](std::size_t first, std::size_t count) {
    const Vectors weighted = weighting.apply(features, rows.subspan(first, count), part);
    const Matrix<double> values = decisions(weighted);
    for (std::size_t i = 0; i < count; ++i) {
      std::vector<double> scores(std::max(classes.size(), machines.size()));
      for (std::size_t m = 0; m < machines.size(); ++m) scores[m] = values(m, i);
      predictions[first + i] = answer_for(*this, VectorsView(weighted).row_range(i, 1), std::move(scores));
    }
    add_novelty(weighted, std::span(predictions).subspan(first, count));
  });
  return predictions;
}

void KernelHead::predict(VectorsView features, std::span<const std::size_t> rows, const Subspace& part,
                         const std::function<void(std::size_t row, Prediction&)>& take, Progress* progress) const {
  const std::size_t size = std::clamp<std::size_t>(100'000 / std::max<std::size_t>(1, classes.size()), 16, 1024);
  for (std::size_t first = 0; first < rows.size(); first += size) {
    const std::span<const std::size_t> batch = rows.subspan(first, std::min(size, rows.size() - first));
    std::vector<Prediction> predictions = predict(features, batch, part);
    for (std::size_t i = 0; i < batch.size(); ++i) take(batch[i], predictions[i]);
    if (progress != nullptr) progress->advance(batch.size());
  }
}

std::vector<Outcome> KernelHead::outcomes(const Features& data, std::span<const std::size_t> rows, const Subspace& part,
                                          Progress* progress) const {
  std::vector<Outcome> found;
  const auto take = [&](std::size_t row, const Prediction& prediction) {
    found.push_back(outcome_of(data.samples, row, classes, prediction));
  };
  predict(data.vectors, rows, part, take, progress);
  return found;
}

void KernelHead::predict_images(std::span<const Sample> samples, const VectorExtractor& extractor,
                                const PassOptions& /*options*/, const Receiver& receive, Observer& observer) const {
  const auto answer_batch = [&](VectorBatch& batch) {
    std::vector<Prediction> predictions;
    Indices readable;
    for (const Reading& reading : batch.readings) {
      if (!reading.failure) readable.push_back(predictions.size());
      predictions.push_back({.failure = reading.failure});
    }
    predict(batch.vectors, readable, whole_space(extractor.space()),
            [&](std::size_t row, Prediction& prediction) { predictions[row] = std::move(prediction); });
    parallel_for(batch.tokens.size(), [&](std::size_t i) {
      if (predictions[i].failure) return;
      const Vectors weighted = weighting.apply(batch.vectors, std::array{i}, whole_space(extractor.space()));
      predictions[i].evidence = evidence_of(decision_slope(*this, extractor.space(), weighted.row(0), predictions[i]),
                                            batch.tokens[i], batch.readings[i].size);
    });
    receive(batch.first, batch.readings, predictions);
  };
  extractor.extract(samples, answer_batch, observer);
}

void KernelHead::require_drawable(const FeatureSpace& space) const {
  if (gives_evidence(space)) return;
  throw UsageError(fmt::format("`maps` does not apply to {} without the network", task->model_noun),
                   "to see its evidence, train it on images with `features` deep");
}

std::string KernelHead::short_name(const FeatureSpace& space) const {
  return fmt::format("{} features, {} kernel", space.name, kernel.type->name);
}

std::string KernelHead::trained_on(const Model::Contents& model) const {
  const auto& settings = model.extractor.space().extractor;
  const char* noun = !settings ? "sample" : settings->tile == 1 ? "pixel" : "image";
  return count_of(training_samples(model.record), noun) + ' ' + targets_phrase(task->targets, classes.size());
}

void KernelHead::add_figures(const Model::Contents& model, Figures& figures) const {
  const TrainingRecord& record = model.record;
  const ErrorUnit& unit = task->unit;
  const FeatureSpace& space = model.extractor.space();
  figures.emplace_back("features", fmt::format("{}, {}{}{}", space.name, count_of(space.dimensions(), "value"),
                                               decoding_text(space), weighting.standardizes() ? "; standardised" : ""));
  if (record.automatic) figures.back().second += "; chosen by auto";
  if (const std::string parts = join(space.descriptors(), "+"); parts != space.name)
    figures.emplace_back("descriptors", parts);
  add_network_figures(space, "a side", figures);
  if (const std::optional<TuningRecord>& tuning = record.tuning) {
    figures.emplace_back("tuning",
                         fmt::format("{:.2f} epochs, flips: {}; validated and calibrated on {} that it never saw",
                                     tuning->epochs, flips_name(tuning->flips), count_of(tuning->held_out, "image")));
  }
  const GridPoint point{.kernel = kernel, .cost = record.cost, .mix = record.mix};
  figures.emplace_back("kernel", fmt::format("{}, {}", kernel.type->name, parameter_ranges({&point, 1})));
  std::string error = unit.amount(record.validation_error, 2);
  if (std::string_view(unit.noun) != "error") error += fmt::format(" {}", unit.noun);
  if (*unit.meaning != '\0') error += fmt::format(": {}", unit.meaning);
  if (alarm && alarm->rate) error += ", without the threshold";
  figures.emplace_back("validation error", error + (record.balanced ? ", with classes balanced" : ""));
  figures.emplace_back("support vectors",
                       fmt::format("{}, found by {}{}", support_vectors.rows(),
                                   record.solver == "blocks" ? "exact training in blocks" : record.solver,
                                   converged() ? "" : ", which did not converge"));
}

void KernelHead::add_json(const Model::Contents& model, OrderedJson& object) const {
  const TrainingRecord& record = model.record;
  OrderedJson blocks = OrderedJson::array();
  for (const Block& block : model.extractor.space().blocks)
    blocks.push_back(
        {{"name", as_utf8(block.name)}, {"size", block.size}, {"weight", weighting.blocks[blocks.size()]}});
  object.update({{"task", task->name},
                 {"class_sizes", record.class_sizes},
                 {"blocks", blocks},
                 {"dimensions", model.extractor.space().dimensions()},
                 {"kernel", kernel.type->name},
                 {"parameters", parameters_json({.kernel = kernel, .cost = record.cost, .mix = record.mix})},
                 {"class_weight", record.balanced ? "balanced" : "none"},
                 {"standardize", weighting.standardizes()},
                 {"validation_error", record.validation_error},
                 {"support_vectors", support_vectors.rows()},
                 {"trained_by", record.solver},
                 {"converged", converged()},
                 {"has_confidence", gives_confidence()},
                 {"has_novelty", gives_novelty()}});
  if (record.automatic) object["chosen_by"] = "auto";
  if (record.tuning) object["tuning"] = tuning_json(*record.tuning);
}

const KernelHead& kernel_head(const Model& model) {
  if (const auto* head = head_if<KernelHead>(model)) return *head;
  throw UsageError(model.task().model_noun + " has no kernel, and takes pictures rather than their features");
}

}  // namespace svmtool
