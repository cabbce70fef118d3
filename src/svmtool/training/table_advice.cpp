#include "svmtool/training/table_advice.hpp"

#include <fmt/format.h>

#include <numeric>
#include <unordered_set>

#include "svmtool/base/statistics.hpp"
#include "svmtool/base/text.hpp"

namespace svmtool {
namespace {

std::string column_name(const FeatureSpace& space, std::size_t column) {
  return space.columns.empty() ? std::to_string(column + space.first_index.value_or(1))
                               : in_quotes(space.columns[column]);
}

void warn_of_dominant_column(const Dataset& data, Observer& observer) {
  constexpr double kNearlyAll = 0.99;
  const Matrix<float>& features = data.features;
  // Squared distances from any one row show the columns' scales, in one pass.
  std::vector<double> spreads(features.cols());
  for (std::size_t i = 1; i < features.rows(); ++i) {
    for (std::size_t j = 0; j < features.cols(); ++j) {
      const double step = features(i, j) - features(0, j);
      spreads[j] += step * step;
    }
  }
  const std::size_t largest = argmax(spreads);
  const double total = std::accumulate(spreads.begin(), spreads.end(), 0.0);
  if (spreads[largest] == total || spreads[largest] < kNearlyAll * total) return;
  observer.warning(fmt::format(
      "column {} varies so much more than the others that they hardly count; divide each column by its deviation",
      column_name(data.space, largest)));
}

void warn_of_counting_columns(const Dataset& data, Observer& observer) {
  constexpr std::size_t kLeastRows = 10;
  const Matrix<float>& features = data.features;
  for (std::size_t j = 0; j < features.cols() && features.rows() >= kLeastRows; ++j) {
    std::size_t i = 1;
    while (i < features.rows() && features(i, j) == features(i - 1, j) + 1) ++i;
    if (i < features.rows()) continue;
    observer.warning(fmt::format("column {} counts the rows, and gives the labels away if they are sorted; remove it",
                                 column_name(data.space, j)));
  }
}

void warn_of_repeated_rows(const Dataset& data, Observer& observer) {
  std::unordered_set<std::uint64_t> seen;
  std::size_t repeats = 0;
  for (const Sample& sample : data.samples)
    repeats += sample.group.empty() && !seen.insert(sample.content).second ? 1 : 0;
  if (100 * repeats <= data.samples.size()) return;
  observer.warning(fmt::format(
      "{} of the {} rows repeat another; if they are copies, errors will look too low unless copies share a group",
      repeats, data.samples.size()));
}

}  // namespace

void warn_about_table(const Dataset& data, Observer& observer) {
  if (data.space.extractor) return;
  warn_of_dominant_column(data, observer);
  warn_of_counting_columns(data, observer);
  warn_of_repeated_rows(data, observer);
}

}  // namespace svmtool
