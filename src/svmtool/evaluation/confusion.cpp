#include "svmtool/evaluation/confusion.hpp"

#include <numeric>

#include "svmtool/base/statistics.hpp"

namespace svmtool {
namespace {

std::size_t sum(std::span<const std::size_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

}  // namespace

ClassMetrics class_metrics(const Confusion& confusion, std::size_t label) {
  const std::size_t right = confusion(label, label);
  const std::size_t support = sum(confusion.row(label));
  std::size_t claimed = 0;
  for (std::size_t truth = 0; truth < confusion.rows(); ++truth) claimed += confusion(truth, label);
  return {share(right, claimed), share(right, support), share(2 * right, claimed + support), support};
}

double error_of(const Confusion& confusion) {
  const std::size_t total = sum(confusion.values());
  std::size_t right = 0;
  for (std::size_t label = 0; label < confusion.rows(); ++label) right += confusion(label, label);
  return share(total - right, total);
}

double balanced_accuracy(const Confusion& confusion) {
  double recalls = 0;
  double present = 0;
  for (std::size_t label = 0; label < confusion.rows(); ++label) {
    const std::size_t support = sum(confusion.row(label));
    recalls += share(confusion(label, label), support);
    present += support > 0 ? 1 : 0;
  }
  return present > 0 ? recalls / present : 0;
}

}  // namespace svmtool
