#include "data/targets.hpp"
#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "learning/training_set.hpp"
#include "tasks/multi_label/task.hpp"

// What a multi-label model learns: a machine for each label, against its absence.
namespace svmtool {
namespace {

/// F1 = 2 right / (given + support), as the two sums.
struct F1Sums {
  double above = 0;
  double below = 0;

  [[nodiscard]] double f1() const { return below > 0 ? above / below : 0; }
};

class LabelTargets : public Targets {
 public:
  LabelTargets(std::vector<std::vector<ClassId>> sets, std::size_t count) : sets_(std::move(sets)), count_(count) {}

  [[nodiscard]] TargetsPointer subset(std::span<const std::size_t> positions) const override {
    return std::make_shared<LabelTargets>(select(sets_, positions), count_);
  }

  [[nodiscard]] std::size_t machine_count() const override { return count_; }
  [[nodiscard]] Problem problem(std::size_t machine, const TrainingOptions& options) const override {
    Problem problem{std::vector<double>(sets_.size())};
    for (std::size_t i = 0; i < sets_.size(); ++i) problem.targets[i] = has_label(i, machine) ? 1 : -1;
    if (options.balanced) balance(problem, 2);
    return problem;
  }

  /// The two sums of each label's F1, at its best threshold.
  [[nodiscard]] Mistakes mistakes(const Matrix<double>& scores) const override {
    Mistakes sums;
    for (std::size_t label = 0; label < count_; ++label) {
      const F1Sums best = best_f1(scores, label);
      sums.insert(sums.end(), {best.above, best.below});
    }
    return sums;
  }

  [[nodiscard]] double error(const Mistakes& mistakes, bool /*balanced*/) const override {
    double total = 0;
    for (std::size_t label = 0; label < count_; ++label)
      total += F1Sums{mistakes[2 * label], mistakes[2 * label + 1]}.f1();
    return 1 - total / static_cast<double>(std::max<std::size_t>(1, count_ - std::ranges::count(sizes(), 0)));
  }

  [[nodiscard]] double margin_loss(const Matrix<double>& scores, bool /*balanced*/) const override {
    double sum = 0;
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      for (std::size_t label = 0; label < count_; ++label) sum += squared_hinge(scores(i, label), has_label(i, label));
    }
    return sum / static_cast<double>(count_);
  }

  /// The cross-entropy of each label's sigmoid.
  double descent_loss(std::size_t position, std::span<double> scores) const override {
    double loss = 0;
    for (std::size_t label = 0; label < count_; ++label) {
      const double probability = 1 / (1 + std::exp(-scores[label]));
      scores[label] = probability - (has_label(position, label) ? 1 : 0);
      loss -= std::log(1 - std::abs(scores[label]) + 1e-30);
    }
    return loss;
  }

  /// Each sample's rarest label. The samples without any are one more stratum.
  [[nodiscard]] std::vector<ClassId> strata() const override {
    const Indices counts = sizes();
    std::vector<ClassId> rarest(sets_.size(), static_cast<ClassId>(count_));
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      if (!sets_[i].empty()) rarest[i] = std::ranges::min(sets_[i], {}, [&](ClassId label) { return counts[label]; });
    }
    return rarest;
  }

  [[nodiscard]] std::vector<Partition> partitions() const override {
    std::vector<Partition> by_label(count_, Partition(1));
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      for (const ClassId label : sets_[i]) by_label[label].front().push_back(i);
    }
    return by_label;
  }

  [[nodiscard]] Indices sizes() const override {
    Indices counts;
    for (const Partition& label : partitions()) counts.push_back(label.front().size());
    return counts;
  }

  void warn_of_scarce(const LabelledData& data, std::size_t /*folds*/, Observer& observer) const override {
    constexpr std::size_t kFewest = 5;
    const std::vector<Partition> members = partitions();
    std::vector<std::string> scarce;
    for (std::size_t label = 0; label < count_; ++label) {
      if (first_of_each(select(data.related.units, members[label].front())).size() < kFewest)
        scarce.push_back(data.names[label]);
    }
    if (count_ > 1 && std::ranges::all_of(sets_, [](const std::vector<ClassId>& set) { return set.size() < 2; }))
      observer.warning({"no sample has more than one label; in one cell, labels are joined by ; or |"});
    if (scarce.empty()) return;
    observer.warning(
        {fmt::format("fewer than {} groups or distinct samples have {}: such a label can hardly be learned, "
                     "and weighs on macro F1 like any other",
                     kFewest, list_some(scarce))});
  }

  [[nodiscard]] HeadPointer make_head(KernelMachines machines, const Fitting& fitting) const override {
    auto head = std::make_shared<MultiLabelHead>(fitting.set.data.task, fitting.set.data.names, std::move(machines));
    const LabelTargets held_out(select(sets_, fitting.held_out->samples), count_);
    head->rules.resize(count_);
    parallel_for(count_,
                 [&](std::size_t label) { head->rules[label] = held_out.fit_rule(fitting.held_out->scores, label); });
    return head;
  }

 private:
  [[nodiscard]] bool has_label(std::size_t sample, std::size_t label) const {
    return std::ranges::binary_search(sets_[sample], static_cast<ClassId>(label));
  }

  /// The F1 of one label, at the threshold on its column of `scores` that does best.
  [[nodiscard]] F1Sums best_f1(const Matrix<double>& scores, std::size_t label) const {
    std::vector<std::pair<double, bool>> ranked(sets_.size());
    for (std::size_t i = 0; i < ranked.size(); ++i) ranked[i] = {scores(i, label), has_label(i, label)};
    std::ranges::sort(ranked, std::greater());
    F1Sums sums{0, static_cast<double>(std::ranges::count(ranked, true, &std::pair<double, bool>::second))};
    F1Sums best = sums;
    for (std::size_t i = 0; i < ranked.size(); ++i) {
      sums = {sums.above + (ranked[i].second ? 2 : 0), sums.below + 1};
      const bool can_cut = i + 1 == ranked.size() || ranked[i + 1].first < ranked[i].first;
      if (can_cut && sums.f1() > best.f1()) best = sums;
    }
    return best;
  }

  /// Platt's sigmoid on the held-out `scores`, and a threshold. With calibrated probabilities, F1 is greatest at a
  /// threshold of half that greatest F1 (Lipton, Elkan and Naryanaswamy, 2014), which is far steadier than the best cut
  /// between two samples. The log loss is convex, so each slope has one best offset, and one slope is best.
  [[nodiscard]] LabelRule fit_rule(const Matrix<double>& scores, std::size_t label) const {
    // Below this, a label that cannot be learned would be given to every sample: F1 rewards that, and nobody wants it.
    constexpr double kMinThreshold = 0.1;
    Indices rows = all_indices(sets_.size());
    std::erase_if(rows, [&](std::size_t i) { return std::abs(scores(i, label)) >= -kNever; });
    const auto with =
        static_cast<double>(std::ranges::count_if(rows, [&](std::size_t i) { return has_label(i, label); }));
    const double without = static_cast<double>(rows.size()) - with;
    if (with == 0 || without == 0) return {.slope = 4};  // Nothing to fit on: the machine's own boundary stands.

    std::vector<std::pair<double, double>> points;
    double reach = 0;
    for (const std::size_t i : rows) {
      points.emplace_back(scores(i, label), has_label(i, label) ? (with + 1) / (with + 2) : 1 / (without + 2));
      reach = std::max(reach, std::abs(scores(i, label)));
    }
    const auto gradient = [&](const LabelRule& rule, bool by_slope) {
      double sum = 0;
      for (const auto& [score, target] : points) sum += (rule.probability(score) - target) * (by_slope ? score : 1);
      return sum;
    };
    const auto rule_at = [&](double octaves) {
      const double slope = std::exp2(octaves);
      return LabelRule{slope, root_of(
                                  [&](double offset) {
                                    return gradient({slope, offset}, false);
                                  },
                                  slope * reach + 20, 28)};
    };
    LabelRule rule = rule_at(root_of([&](double octaves) { return gradient(rule_at(octaves), true); }, 12, 12));
    rule.threshold = std::max(kMinThreshold, best_f1(scores, label).f1() / 2);
    return rule;
  }

  std::vector<std::vector<ClassId>> sets_;
  std::size_t count_;
};

}  // namespace

TargetsPointer label_targets(std::span<const Sample> samples, std::span<const std::string> names) {
  return std::make_shared<LabelTargets>(number_sets(samples).sets, names.size());
}

}  // namespace svmtool
