#include "learning/scales.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/indices.hpp"
#include "base/statistics.hpp"
#include "features/rows.hpp"
#include "kernel/gram.hpp"
#include "learning/column_scaling.hpp"

namespace svmtool {
namespace {

double sum_of(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

bool has_negative_block(const Features& data, std::span<const Subspace> parts) {
  if (data.vectors.is_sparse()) return has_negative_value(data.vectors);
  for (const Subspace& part : parts) {
    for (std::size_t b = 0; b < part.offsets.size(); ++b) {
      if (has_negative_value(data.vectors.dense().view().col_range(part.offsets[b], part.space.blocks[b].size)))
        return true;
    }
  }
  return false;
}

/// Why `type` would see no differences between rows of this mean squared `length` and summed `variance`; or null.
const char* blindness(const KernelType& type, double variance, double length, double largest_cost) {
  // A kernel without parameters has no scale but C.
  const double change = type.measure == Measure::Dot ? variance : std::sqrt(variance);
  if (variance < 1e-40 || (type.parameters().empty() && change * largest_cost < 1e-2)) return "are too small";
  return type.measure == Measure::Dot && variance < 1e-6 * length ? "vary too little for their size" : nullptr;
}

void drop_blind_kernels(KernelGrid& grid, const Features& data, Observer& observer) {
  const ColumnMoments moments = column_moments(data.vectors, all_indices(data.samples.size()));
  const double variance = sum_of(moments.squares) / static_cast<double>(data.samples.size());
  const double length = std::inner_product(moments.means.begin(), moments.means.end(), moments.means.begin(), variance);
  for (const KernelType* type : std::vector(grid.types)) {
    const char* fault = blindness(*type, variance, length, std::ranges::max(grid.costs));
    if (fault == nullptr || variance == 0) continue;
    const std::string reason =
        fmt::format("the {} kernel cannot tell these rows apart: their values {}", type->name, fault);
    if (grid.chosen != "all" || grid.types.size() == 1) throw Error(reason, "use `standardize`");
    observer.warning({reason + "; it is left out, unless you use `standardize`"});
    std::erase(grid.types, type);
  }
}

void warn_of_dominant_column(const Features& data, Observer& observer) {
  constexpr double kNearlyAll = 0.99;
  const std::vector<double> squares = column_moments(data.vectors, all_indices(data.samples.size())).squares;
  const std::size_t largest = argmax(squares);
  if (squares[largest] == sum_of(squares) || squares[largest] < kNearlyAll * sum_of(squares)) return;
  observer.warning(
      {fmt::format("column {} varies so much more than the others that they hardly count; use `standardize`",
                   column_name(data.space, largest))});
}

void warn_of_counting_columns(const Features& data, Observer& observer) {
  constexpr std::size_t kMinRows = 10;
  const Matrix<float>& features = data.vectors.dense();
  for (std::size_t j = 0; j < features.cols() && features.rows() >= kMinRows; ++j) {
    std::size_t i = 1;
    while (i < features.rows() && features(i, j) == features(i - 1, j) + 1) ++i;
    if (i < features.rows()) continue;
    observer.warning({fmt::format("column {} counts the rows, and gives the labels away if they are sorted; {}",
                                  column_name(data.space, j),
                                  data.space.columns.empty() ? "remove it" : "name it in `ignore_columns`")});
  }
}

}  // namespace

KernelGrid grid_for_data(const TrainingOptions& options, const Features& data, std::span<const Subspace> parts,
                         Observer& observer) {
  KernelGrid grid = options.grid;
  grid.validate();
  const bool of_bands = std::ranges::any_of(parts, has_bands, &Subspace::space);
  const bool standardize = options.standardize.value_or(false);
  const bool centred = of_bands || (standardize && !data.vectors.is_sparse());
  if (std::ranges::any_of(grid.types, &KernelType::needs_non_negative) && (centred || has_negative_block(data, parts)))
    adapt_to_negative_features(grid, observer,
                               of_bands  ? "bands are standardised, which makes features negative"
                               : centred ? "`standardize` makes features negative"
                                         : "some features are negative");
  if (!data.space.extractor && !standardize) drop_blind_kernels(grid, data, observer);
  return grid;
}

void require_moderate_values(std::span<const Kernel> kernels, VectorsView weighted, const Features& data) {
  const Kernel* kernel = find_overflowing(kernels, weighted);
  if (kernel == nullptr) return;
  throw Error(
      fmt::format("the {} kernel's values would exceed single precision: {}", kernel->type->name, largest_cell(data)),
      has_lone_giant(data) ? "correct that cell, or remove its row"
                           : "use `standardize`, or leave the kernel's parameters to the search");
}

void warn_about_table(const LabelledData& data, const TrainingOptions& options, Observer& observer) {
  const Features& table = data.features;
  if (table.space.extractor) return;
  if (has_lone_giant(table)) {
    observer.warning({largest_cell(table) + ", over a thousand times any other value; check it"});
  } else if (!options.standardize.has_value() && !searches_scaling(table.space, options)) {
    warn_of_dominant_column(table, observer);
  }
  if (!table.vectors.is_sparse()) warn_of_counting_columns(table, observer);
}

}  // namespace svmtool
