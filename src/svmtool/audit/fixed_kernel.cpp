#include "svmtool/audit/fixed_kernel.hpp"

#include <fmt/format.h>

#include "svmtool/base/error.hpp"
#include "svmtool/base/random.hpp"
#include "svmtool/kernel/block_weights.hpp"
#include "svmtool/kernel/gram.hpp"

namespace svmtool {
namespace {

void require_suitable_signs(const KernelType& type, MatrixView<const float> features) {
  if (!type.needs_non_negative() || !has_negative_value(features)) return;
  throw Error(fmt::format("some features are negative, which rules out {}", type.name),
              "choose another kernel, such as log");
}

}  // namespace

void require_single_choice(const KernelGrid& grid, std::span<const FeatureSet> sets) {
  const auto require_one = [](std::string_view flag, std::size_t count) {
    if (count <= 1) return;
    throw UsageError(fmt::format("--{} takes one value here, since nothing is searched", flag),
                     "run the command once for each, or let svmtool cv compare them");
  };
  require_one("kernel", grid.types.size());
  require_one("features", sets.size());
  for (const auto& [parameter, values] : grid.given) require_one(info(parameter).name, values.size());
  grid.validate(/*any_beta=*/true);
}

FixedKernel fix_kernel(const Dataset& data, std::span<const FeatureSet> sets, const KernelGrid& grid,
                       std::uint64_t seed) {
  require_single_choice(grid, sets);
  const KernelType& type = *grid.types.front();
  const Subspace part = select_subspaces(data.space, sets).front();
  const Indices rows = all_indices(data.samples.size());

  FixedKernel fixed{.space = part.space, .block_weights = fit_block_weights(data.features, rows, part)};
  fixed.features = weigh_blocks(data.features, rows, part, fixed.block_weights);
  require_suitable_signs(type, fixed.features);
  fixed.kernel = grid.usual(type, data_unit(type.measure, fixed.features, seed));
  require_moderate_values({&fixed.kernel, 1}, fixed.features);
  return fixed;
}

Matrix<float> weigh_for(const FixedKernel& fixed, const Dataset& data) {
  Matrix<float> features =
      weigh_blocks(data.features, all_indices(data.samples.size()), whole_space(fixed.space), fixed.block_weights);
  require_suitable_signs(*fixed.kernel.type, features);
  require_moderate_values({&fixed.kernel, 1}, features);
  return features;
}

KernelCheck check_kernel(const Kernel& kernel, MatrixView<const float> features, std::uint64_t seed) {
  const Indices rows = Random(seed).sample(all_indices(features.rows), kMostCheckedSamples);
  return {check_definiteness(gram_matrix(kernel, select_rows(features, rows))), rows.size()};
}

}  // namespace svmtool
