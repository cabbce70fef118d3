#include "learning/column_scaling.hpp"

namespace svmtool {
namespace {

/// The position of the block `bands`; the number of blocks if there is none.
std::size_t bands_block(const FeatureSpace& space) {
  return std::ranges::find(space.blocks, "bands", &Block::name) - space.blocks.begin();
}

bool has_unlike_deviations(VectorsView features, std::span<const std::size_t> rows) {
  constexpr double kUnlike = 3;
  std::vector<double> squares = column_moments(features, rows).squares;
  std::erase(squares, 0.0);
  return !squares.empty() && std::ranges::max(squares) > kUnlike * kUnlike * std::ranges::min(squares);
}

/// The share of the variance of a standardised `column` that lies between the k parts of `partition`, less what chance
/// would put there: 1 - (within / (n - k)) / (total / (n - 1)), which is the adjusted R² of the parts' means.
double explained_share(std::span<const double> column, const Partition& partition) {
  const auto count = static_cast<double>(column.size());
  double between = 0;
  double parts = 0;
  // The column sums to 0 and its squares to n, which gives the sum of the samples that no part lists.
  double rest_sum = 0;
  double rest_size = count;
  const auto add_part = [&](double sum, double size) {
    if (size == 0) return;
    between += sum * sum / size;
    ++parts;
  };
  for (const Indices& members : partition) {
    double sum = 0;
    for (const std::size_t i : members) sum += column[i];
    add_part(sum, static_cast<double>(members.size()));
    rest_sum -= sum;
    rest_size -= static_cast<double>(members.size());
  }
  add_part(rest_sum, rest_size);
  return count > parts ? 1 - (1 - between / count) * (count - 1) / (count - parts) : 0;
}

/// Multiplies each standardised column of the bands by the share of its variance that the targets explain. A column of
/// noise then adds next to nothing to a distance. The summed variance stays as it was, and so does the block's weight.
void weigh_bands(VectorsView features, std::span<const std::size_t> rows, const Subspace& part, const Targets& targets,
                 Weighting& weighting) {
  constexpr double kMinShare = 0.01;  // If no column explains anything, this leaves them all equal.
  const std::size_t block = bands_block(part.space);
  std::size_t first = 0;
  for (std::size_t b = 0; b < block; ++b) first += part.space.blocks[b].size;
  const std::span<double> factors = std::span(weighting.factors).subspan(first, part.space.blocks[block].size);

  const std::vector<Partition> partitions = targets.partitions();
  std::vector<double> column(rows.size());
  double variance_before = 0;
  double variance_after = 0;
  for (std::size_t j = 0; j < factors.size(); ++j) {
    if (factors[j] == 0) continue;
    for (std::size_t i = 0; i < rows.size(); ++i)
      column[i] = (features.row(rows[i])[part.offsets[block] + j] - weighting.centres[first + j]) * factors[j];
    double share = kMinShare;
    for (const Partition& partition : partitions) share = std::max(share, explained_share(column, partition));
    factors[j] *= share;
    variance_before += 1;
    variance_after += share * share;
  }
  if (variance_after == 0) return;
  for (double& factor : factors) factor *= std::sqrt(variance_before / variance_after);
}

}  // namespace

bool has_lone_giant(const Features& data) {
  std::array<float, 2> largest{};
  for (const float value : data.vectors.values()) {
    if (std::abs(value) > largest[1])
      largest = {std::max(largest[0], std::abs(value)), std::min(largest[0], std::abs(value))};
  }
  return largest[1] > 0 && largest[0] > 1000 * largest[1];
}

bool searches_scaling(const FeatureSpace& space, const TrainingOptions& options) {
  const KernelGrid& grid = options.grid;
  const bool has_own_units = !space.extractor || bands_block(space) < space.blocks.size();
  const bool is_one_point =
      grid.types.size() == 1 && grid.costs.size() == 1 && candidate_kernels(grid, *grid.types.front(), 1).size() == 1;
  const bool names_a_unit = grid.given.contains(Parameter::Sigma) || grid.given.contains(Parameter::Scale) ||
                            grid.given.contains(Parameter::Gamma);
  // The kernels for non-negative values are meant for histograms, whose columns share a unit.
  return has_own_units && !options.standardize.has_value() && !is_one_point && !names_a_unit &&
         !std::ranges::all_of(grid.types, &KernelType::needs_non_negative);
}

std::optional<ColumnScaling> rival_scaling(const Features& data, std::span<const std::size_t> rows,
                                           const FeatureSpace& space, const KernelGrid& grid) {
  if (space.extractor) return ColumnScaling::ByRelevance;
  // A giant cell would set its column's deviation, and standardising would then flatten all the other cells.
  if (!has_unlike_deviations(data.vectors, rows) || has_lone_giant(data)) return std::nullopt;
  return std::ranges::any_of(grid.types, &KernelType::needs_non_negative) ? ColumnScaling::Uncentred
                                                                          : ColumnScaling::Standardized;
}

Weighting fit_scaled_weighting(VectorsView features, std::span<const std::size_t> rows, const Subspace& part,
                               double mix, ColumnScaling scaling, const Targets& targets) {
  const bool standardize = scaling == ColumnScaling::Standardized || scaling == ColumnScaling::Uncentred;
  Weighting weighting = fit_weighting(features, rows, part, mix, standardize);
  if (scaling == ColumnScaling::Uncentred) weighting.centres.clear();
  if (scaling == ColumnScaling::ByRelevance) weigh_bands(features, rows, part, targets, weighting);
  return weighting;
}

}  // namespace svmtool
