#include "learning/inner_fold.hpp"

#include <opencv2/core.hpp>

#include "base/parallel.hpp"
#include "solvers/cost_path.hpp"
#include "solvers/libsvm.hpp"
#include "solvers/row_sums.hpp"

namespace svmtool {
namespace {

/// One machine's results: its decision on each held-out sample, for each C.
struct PathScores {
  Matrix<double> decisions;  ///< costs x held-out samples
  std::vector<bool> converged;
};

void follow_path(MatrixView<const float> gram, const Problem& problem, std::span<const double> costs, PathScores& out) {
  CostPath path(gram, problem);
  for (std::size_t c = 0; c < costs.size(); ++c) {
    out.converged[c] = path.advance_to(costs[c]);
    for (std::size_t i = 0; i < out.decisions.cols(); ++i) out.decisions(c, i) = path.decision(gram.rows + i);
  }
}

void train_each_cost(const LibsvmGram& libsvm, MatrixView<const float> gram, const Problem& problem,
                     std::span<const double> costs, PathScores& out) {
  Machine machine;
  bool limited = true;
  for (std::size_t c = 0; c < costs.size(); ++c) {
    if (limited) machine = libsvm.train(problem, costs[c]);
    // Once no alpha is held back by C, a larger C changes nothing.
    limited = !machine.converged || std::ranges::any_of(machine.coefficients, [&](double coefficient) {
      return coefficient >= costs[c] * problem.positive_weight || -coefficient >= costs[c] * problem.negative_weight;
    });
    out.converged[c] = machine.converged;
    const std::span<double> decisions = out.decisions.row(c);
    std::vector<const float*> rows;
    for (const std::uint32_t sample : machine.support) rows.push_back(&gram(sample, gram.rows));
    subtract_rows(rows, machine.coefficients, 0, decisions.size(), decisions.data());
    for (double& decision : decisions) decision = machine.bias - decision;
  }
}

Matrix<double> by_sample(Matrix<double>& by_machine) {
  Matrix<double> turned(by_machine.cols(), by_machine.rows());
  const auto mat_of = [](Matrix<double>& matrix) {
    return cv::Mat(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()), CV_64F, matrix.values().data());
  };
  if (!turned.values().empty()) cv::transpose(mat_of(by_machine), mat_of(turned));
  return turned;
}

}  // namespace

InnerFold::InnerFold(const Fold& fold, MatrixView<const float> measures, const Targets& targets)
    : targets_(targets.subset(fold.training)),
      held_out_(fold.held_out.size()),
      measures_(fold.training.size(), padded(fold.training.size() + fold.held_out.size())) {
  parallel_chunks(fold.training.size(), 64, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      const std::span<const float> row = measures.row(fold.training[i]);
      float* out = measures_.row(i).data();
      for (const std::size_t j : fold.training) *out++ = row[j];
      for (const std::size_t j : fold.held_out) *out++ = row[j];
    }
  });
}

FoldScores InnerFold::score(const Kernel& kernel, std::span<const double> costs, const TrainingOptions& options) const {
  Matrix<float> gram = measures_;
  for (std::size_t i = 0; i < gram.rows(); ++i) kernel.map(gram.row(i));
  std::optional<LibsvmGram> libsvm;
  if (options.solver == Solver::Libsvm) libsvm.emplace(gram);

  // A machine fills a row of each matrix here, which is far faster than a column. They are transposed at the end.
  FoldScores scores{{costs.size(), {targets_->score_count(), held_out_}}, std::vector<bool>(costs.size(), true)};
  for (std::size_t m = 0; m < targets_->machine_count(); ++m) {
    const Problem problem = targets_->problem(m, options);
    PathScores path{{costs.size(), held_out_}, std::vector<bool>(costs.size(), true)};
    if (const std::optional<Machine> trivial = trivial_machine(problem)) {
      std::ranges::fill(path.decisions.values(), trivial->bias);
    } else if (libsvm) {
      train_each_cost(*libsvm, gram, problem, costs, path);
    } else {
      follow_path(gram, problem, costs, path);
    }
    for (std::size_t c = 0; c < costs.size(); ++c) {
      scores.converged[c] = scores.converged[c] && path.converged[c];
      std::ranges::copy(path.decisions.row(c), scores.by_cost[c].row(m).begin());
    }
  }
  for (Matrix<double>& of_cost : scores.by_cost) {
    of_cost = by_sample(of_cost);
    targets_->complete(of_cost);
  }
  return scores;
}

}  // namespace svmtool
