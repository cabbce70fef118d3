#include <numeric>

#include "svmtool/base/text.hpp"
#include "svmtool/report/json_values.hpp"
#include "svmtool/report/model_report.hpp"

namespace svmtool {

std::string model_json(const Model& model) {
  const TrainingRecord& record = model.record;
  Json blocks = Json::array();
  for (const Block& block : model.space.blocks) {
    blocks.push_back(
        {{"name", as_utf8(block.name)}, {"size", block.size}, {"weight", model.block_weights[blocks.size()]}});
  }
  Json document{{"version", record.release},
                {"classes", names_json(model.classes)},
                {"samples", std::accumulate(record.class_sizes.begin(), record.class_sizes.end(), std::size_t{0})},
                {"class_sizes", record.class_sizes},
                {"features", as_utf8(model.space.name)},
                {"blocks", blocks},
                {"dimensions", model.space.dimensions()},
                {"kernel", model.kernel.type->name},
                {"parameters", parameters_json(model.kernel, record.cost)},
                {"class_weight", record.balanced ? "balanced" : "none"},
                {"seed", record.seed},
                {"validation_error", record.validation_error},
                {"support_vectors", model.support_vectors.rows()},
                {"trained_by", record.solver},
                {"converged", model.converged()},
                {"has_confidence", model.calibration.has_value()},
                {"has_novelty", !model.references.empty()}};
  add_extractor_json(model.space, document);
  return document.dump(1) + '\n';
}

}  // namespace svmtool
