#include "svmtool/training/training_set.hpp"

#include "svmtool/kernel/block_weights.hpp"

namespace svmtool {

TrainingSet::TrainingSet(const LabelledData& all, Indices chosen_rows, const Subspace& part)
    : data(all),
      rows(std::move(chosen_rows)),
      space(part.space),
      block_weights(fit_block_weights(all.dataset.features, rows, part)),
      features(weigh_blocks(all.dataset.features, rows, part, block_weights)),
      labels(select(all.labels.ids, rows)) {}

}  // namespace svmtool
