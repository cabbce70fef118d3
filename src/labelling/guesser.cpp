#include "labelling/guesser.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <unordered_map>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "base/statistics.hpp"
#include "data/labels.hpp"
#include "learning/intervals.hpp"
#include "solvers/cost_path.hpp"
#include "solvers/machine.hpp"
#include "solvers/smo.hpp"
#include "tasks/classes/calibration.hpp"

namespace svmtool {
namespace {

constexpr double kCost = 16;
constexpr std::size_t kFolds = 10;
constexpr std::size_t kMaxTrainingRows = 4000;
/// Chosen images are hard, so the model contradicts many that are right. A label is suspect only below this chance.
constexpr double kSuspectProbability = 0.1;
/// The labels of a smaller class are never suspected: without the image in question, too little of the class is left.
constexpr std::size_t kMinJudgedClass = 3;

/// The labelled rows that are learned from.
struct TrainingRows {
  Indices rows;
  std::vector<ClassId> labels;
  Indices folds;
  std::size_t class_count = 0;
};

/// The classes take turns, so that the limit on rows cuts only large ones. Related images share a fold, or they would
/// confirm each other.
TrainingRows choose_training_rows(const Pool& pool, const Annotations& annotations) {
  std::vector<Indices> members(annotations.classes.size());
  for (const std::size_t row : pool.order) {
    if (const std::optional<ClassId> label = annotations.labels[row]) members[*label].push_back(row);
  }
  TrainingRows labelled{.class_count = members.size()};
  std::unordered_map<std::size_t, std::size_t> fold_of;
  for (std::size_t turn = 0; turn < kMaxTrainingRows; ++turn) {
    for (ClassId c = 0; c < members.size() && labelled.rows.size() < kMaxTrainingRows; ++c) {
      if (turn >= members[c].size()) continue;
      labelled.rows.push_back(members[c][turn]);
      labelled.labels.push_back(c);
      labelled.folds.push_back(
          fold_of.emplace(pool.related.units[members[c][turn]], (turn + c) % kFolds).first->second);
    }
  }
  return labelled;
}

/// Fills the rows of `scores` for the training rows of `fold`, from machines that are trained on the others.
void score_fold(const Matrix<float>& gram, const TrainingRows& labelled, std::size_t fold, Matrix<double>& scores) {
  Indices columns = all_indices(labelled.rows.size());
  const std::size_t training =
      std::stable_partition(columns.begin(), columns.end(), [&](std::size_t i) { return labelled.folds[i] != fold; }) -
      columns.begin();
  if (training == columns.size()) return;
  Matrix<float> part(training, padded(columns.size()));
  for (std::size_t i = 0; i < training; ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) part(i, j) = gram(columns[i], columns[j]);
  }
  const std::vector<ClassId> labels = select(labelled.labels, std::span(columns).first(training));
  parallel_for(machine_count(labelled.class_count), [&](std::size_t m) {
    const Problem problem = one_against_rest(labels, labelled.class_count, static_cast<ClassId>(m), false);
    if (const std::optional<Machine> trivial = trivial_machine(problem)) {
      for (std::size_t j = training; j < columns.size(); ++j) scores(columns[j], m) = std::copysign(1, trivial->bias);
      return;
    }
    CostPath path(part, problem);
    path.advance_to(kCost);
    for (std::size_t j = training; j < columns.size(); ++j) scores(columns[j], m) = path.decision(j);
  });
}

HeldOutScores hold_out(const Matrix<float>& gram, const TrainingRows& labelled, Observer& observer) {
  HeldOutScores held_out{{labelled.rows.size(), labelled.class_count}, labelled.labels};
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    throw_if_cancelled(observer);
    score_fold(gram, labelled, fold, held_out.scores);
  }
  for (std::size_t i = 0; i < labelled.rows.size(); ++i) complete_scores(held_out.scores.row(i));
  return held_out;
}

/// The inverse temperature of the softmax. The only image of a class is always wrong when held out, so it is left out.
double fit_sharpness(const HeldOutScores& held_out, const Indices& sizes) {
  Indices rows = all_indices(held_out.labels.size());
  std::erase_if(rows, [&](std::size_t i) { return sizes[held_out.labels[i]] < 2; });
  const HeldOutScores usable{select_rows(held_out.scores.view(), rows), select(held_out.labels, rows)};
  return 1 / calibrate(usable, sizes, /*balanced=*/false).calibration.temperature;
}

/// machines x images: the negated decisions of the machines that have seen all the training rows.
Matrix<double> negated_decisions(KernelRows& rows, const Matrix<float>& gram, const TrainingRows& labelled,
                                 Observer& observer) {
  std::vector<Machine> machines(machine_count(labelled.class_count));
  parallel_for(machines.size(), [&](std::size_t m) {
    const Problem problem = one_against_rest(labelled.labels, labelled.class_count, static_cast<ClassId>(m), false);
    CostPath path(gram, problem);
    const bool converged = path.advance_to(kCost);
    machines[m] = path.dual().machine(converged);
  });
  Matrix<double> negated(machines.size(), rows.size());
  for (std::size_t m = 0; m < machines.size(); ++m) {
    throw_if_cancelled(observer);
    const Indices support(machines[m].support.begin(), machines[m].support.end());
    std::ranges::fill(negated.row(m), -machines[m].bias);
    rows.subtract(select(labelled.rows, support), machines[m].coefficients, negated.row(m));
  }
  return negated;
}

}  // namespace

ErrorEstimate estimate_error(std::size_t wrong, std::size_t checked) {
  constexpr double kZ = 1.959964;
  if (checked == 0) return {};
  const Interval interval = wilson_interval(share(wrong, checked), static_cast<double>(checked), kZ);
  return {checked, wrong, interval.low, interval.high};
}

Guesses Guesser::learn(const Annotations& annotations, Observer& observer) {
  Guesses guesses{annotations.classes};
  if (annotations.classes.size() < 2) return guesses;
  const TrainingRows labelled = choose_training_rows(pool_, annotations);
  const Indices sizes = class_sizes(labelled.labels, labelled.class_count);
  const Matrix<float> gram = rows_.block(labelled.rows);
  const HeldOutScores held_out = hold_out(gram, labelled, observer);
  const double sharpness = fit_sharpness(held_out, sizes);
  Matrix<double> negated = negated_decisions(rows_, gram, labelled, observer);
  for (std::size_t i = 0; i < labelled.rows.size(); ++i) {
    for (std::size_t m = 0; m < negated.rows(); ++m) negated(m, labelled.rows[i]) = -held_out.scores(i, m);
  }

  std::vector<double> scores(labelled.class_count);
  for (std::size_t row = 0; row < pool_.size(); ++row) {
    for (std::size_t m = 0; m < negated.rows(); ++m) scores[m] = -negated(m, row);
    complete_scores(scores);
    const std::vector<double> probabilities = softmax(scores, sharpness);
    const auto best = static_cast<ClassId>(argmax(scores));
    std::nth_element(scores.begin(), scores.begin() + 1, scores.end(), std::greater());
    guesses.rows.push_back({best, probabilities[best], scores[0] - scores[1]});
    const ClassId label = annotations.labels[row].value_or(best);
    if (label != best && probabilities[label] < kSuspectProbability && sizes[label] >= kMinJudgedClass)
      guesses.suspects.push_back({row, guesses.classes[best], probabilities[best], probabilities[label]});
  }
  std::ranges::sort(guesses.suspects, std::less());

  const Indices checked = random_sample(pool_, annotations);
  const auto is_wrong = [&](std::size_t row) { return annotations.labels[row] != guesses.rows[row].best; };
  guesses.estimate = estimate_error(std::ranges::count_if(checked, is_wrong), checked.size());
  ErrorEstimate& estimate = guesses.estimate;
  for (std::size_t i = 0; i < pool_.order.size() && !annotations.is_open(pool_.order[i]); ++i)
    estimate.skipped += annotations.labels[pool_.order[i]] ? 0 : 1;
  estimate.high = estimate_error(estimate.wrong + estimate.skipped, estimate.checked + estimate.skipped).high;
  return guesses;
}

}  // namespace svmtool
