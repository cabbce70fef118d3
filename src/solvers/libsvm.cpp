#include "solvers/libsvm.hpp"

#include <svm.h>

#include <array>
#include <charconv>
#include <cmath>
#include <mutex>
#include <string_view>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

static_assert(LibsvmGram::bytes(1) == 2 * sizeof(svm_node));

/// libsvm gives up after this many iterations, and says so only in what it prints.
constexpr std::size_t iteration_cap(std::size_t samples) { return std::max<std::size_t>(10'000'000, 100 * samples); }

thread_local std::size_t last_iteration_count = 0;

void note_iteration_count(const char* message) {
  constexpr std::string_view kMarker = "#iter = ";
  const std::string_view text(message);
  const std::size_t at = text.find(kMarker);
  if (at != std::string_view::npos)
    std::from_chars(message + at + kMarker.size(), message + text.size(), last_iteration_count);
}

struct FreeModel {
  void operator()(svm_model* model) const { svm_free_and_destroy_model(&model); }
};

}  // namespace

LibsvmGram::LibsvmGram(MatrixView<const float> gram)
    : samples_(gram.rows), nodes_(new svm_node[samples_ * (samples_ + 1)]) {
  static std::once_flag silenced;
  std::call_once(silenced, svm_set_print_string_function, note_iteration_count);
  // Slot 0 of a row holds its serial number from 1, and slot s the kernel value against sample s.
  parallel_chunks(samples_, 128, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      svm_node* row = &nodes_[i * (samples_ + 1)];
      row[0] = {0, static_cast<double>(i + 1)};
      for (std::size_t j = 0; j < samples_; ++j) row[j + 1] = {static_cast<int>(j + 1), gram(i, j)};
    }
  });
}

LibsvmGram::~LibsvmGram() = default;

Machine LibsvmGram::train(const Problem& problem, double cost, double tolerance) const {
  if (const std::optional<Machine> trivial = trivial_machine(problem)) return *trivial;
  // Stock svm-train makes the first sample's class the positive one. Doing the same gives the same iterations.
  const int side = problem.epsilon || problem.targets.front() > 0 ? 1 : -1;
  std::vector<double> labels;
  labels.reserve(samples_);
  for (const double target : problem.targets) labels.push_back(side * target);
  std::vector<svm_node*> rows(samples_);
  for (std::size_t i = 0; i < samples_; ++i) rows[i] = &nodes_[i * (samples_ + 1)];
  const svm_problem input{static_cast<int>(samples_), labels.data(), rows.data()};

  std::array<int, 2> weighted_labels{side, -side};
  std::array weights{problem.positive_weight, problem.negative_weight};
  svm_parameter settings{};
  settings.svm_type = problem.epsilon ? EPSILON_SVR : C_SVC;
  settings.p = problem.epsilon.value_or(0);
  settings.kernel_type = PRECOMPUTED;
  settings.cache_size = static_cast<double>(training_bytes(samples_)) / kMebibyte;
  settings.eps = tolerance;
  settings.C = cost;
  settings.nr_weight = 2;
  settings.weight_label = weighted_labels.data();
  settings.weight = weights.data();
  settings.shrinking = 1;

  const std::unique_ptr<svm_model, FreeModel> model(svm_train(&input, &settings));
  Machine machine{.bias = -side * model->rho[0], .converged = last_iteration_count < iteration_cap(samples_)};
  if (!std::isfinite(machine.bias)) throw Error("libsvm's solution is not finite", "use a smaller C");
  for (int i = 0; i < model->l; ++i) {
    machine.support.push_back(static_cast<std::uint32_t>(model->sv_indices[i] - 1));
    machine.coefficients.push_back(side * model->sv_coef[0][i]);
  }
  return machine;
}

}  // namespace svmtool
