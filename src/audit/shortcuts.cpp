#include "audit/shortcuts.hpp"

#include <opencv2/core.hpp>

#include "base/hash.hpp"
#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "base/statistics.hpp"
#include "data/labels.hpp"
#include "features/feature_space.hpp"
#include "image/decode.hpp"
#include "image/format.hpp"
#include "kernel/gram.hpp"
#include "learning/folds.hpp"
#include "platform/files.hpp"

// A clue, such as an image's size, is a few numbers. Each image is classified by its nearest unrelated neighbours in
// those numbers. The clue is a shortcut if that is right far more often than chance.
namespace svmtool {
namespace {

constexpr std::array kClueNames{"borders", "sizes", "formats"};
using Clues = std::array<std::vector<float>, kClueNames.size()>;

/// The mean and the deviation of each colour, in the outer sixteenth at each side.
std::vector<float> border_colours(const cv::Mat& pixels) {
  const int across = std::max(1, pixels.cols / 16);
  const int down = std::max(1, pixels.rows / 16);
  std::vector<float> values;
  for (const cv::Mat& strip : {pixels.rowRange(0, down), pixels.rowRange(pixels.rows - down, pixels.rows),
                               pixels.colRange(0, across), pixels.colRange(pixels.cols - across, pixels.cols)}) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(strip, mean, deviation);
    // Hues differ far less than brightness does, and tell more.
    for (const double value : {mean[1], 3 * (mean[0] - mean[1]), 3 * (mean[2] - mean[1]), 2 * deviation[1]})
      values.push_back(static_cast<float>(value));
  }
  return values;
}

Clues clues_of(const Sample& sample, const DecodeOptions& options) {
  const FileBytes file(sample.path);
  const Image image = decode_image(file.view(), options, sample.frame);
  const auto octaves = [](int length) { return std::log2(static_cast<float>(length)); };
  // Any number will do that is the same for one format, and differs between two.
  const auto format = static_cast<float>(hash_bytes(format_name(file.view())) % 1'000'000);
  return {border_colours(image.pixels), {octaves(image.full_size.width), octaves(image.full_size.height)}, {format}};
}

struct LabelledImages {
  std::vector<ClassId> labels;
  Indices units;  ///< Each image's group of related images.
  Indices sizes;  ///< The number of images in each class.
};

/// The k-nearest-neighbour class of `sample`, with balanced class weights. Images that tie with the k-th vote too.
ClassId vote_on(std::size_t sample, std::span<const float> distances, const LabelledImages& all) {
  Indices voters = all_indices(distances.size());
  std::erase_if(voters, [&](std::size_t i) { return all.units[i] == all.units[sample]; });
  std::vector<double> votes(all.sizes.size());
  if (voters.empty()) return 0;
  const std::size_t count = std::clamp<std::size_t>(voters.size() / all.sizes.size() / 4, 1, 10);
  std::vector<float> sorted = select(distances, voters);
  std::nth_element(sorted.begin(), sorted.begin() + count - 1, sorted.end());
  for (const std::size_t i : voters) votes[all.labels[i]] += distances[i] <= sorted[count - 1] ? 1 : 0;
  const Indices sizes = class_sizes(select(all.labels, voters), votes.size());
  for (std::size_t c = 0; c < votes.size(); ++c) votes[c] /= static_cast<double>(std::max<std::size_t>(1, sizes[c]));
  return static_cast<ClassId>(argmax(votes));
}

std::optional<Shortcut> shortcut_in(const char* name, const Matrix<float>& clues, const LabelledImages& all) {
  const Matrix<float> distances = measure_matrix(Measure::SquaredDistance, clues);
  std::vector<ClassId> voted(clues.rows());
  parallel_for(voted.size(), [&](std::size_t i) { voted[i] = vote_on(i, distances.row(i), all); });
  const double chance = share(1, all.sizes.size() - std::ranges::count(all.sizes, 0));
  double accuracy = 0;
  std::map<std::size_t, double> weights;  // What each unit can add to the accuracy.
  for (std::size_t i = 0; i < voted.size(); ++i) {
    const double weight = chance * share(1, all.sizes[all.labels[i]]);
    weights[all.units[i]] += weight;
    if (voted[i] == all.labels[i]) accuracy += weight;
  }
  double variance = 0;
  for (const auto& entry : weights) variance += chance * (1 - chance) * entry.second * entry.second;
  // Neighbours vote for each other, which doubles the variance. So four of these deviations are about three true ones.
  if (accuracy - chance <= std::max(4 * std::sqrt(variance), 0.1 * (1 - chance))) return std::nullopt;
  return Shortcut{name, accuracy, chance};
}

}  // namespace

std::vector<Shortcut> find_shortcuts(const Features& data, const Indices& units, Observer& observer) {
  constexpr std::size_t kMaxImages = 2000;
  if (!data.space.extractor || data.has_regions()) return {};
  const Labels labels = number_classes(data.samples);
  const Indices rows = stratified_sample(labels.ids, labels.classes.size(), kMaxImages, /*seed=*/0);
  if (rows.size() > 2 * kMaxImages) return {};  // There are so many classes that each has only a handful.
  DecodeOptions options = data.space.extractor->decode;
  options.max_side = 64;
  options.keep = Keep::Colours;
  std::vector<Clues> clues(rows.size());
  Progress progress(observer, "looking for shortcuts", rows.size());
  parallel_for(rows.size(), [&](std::size_t i) {
    const Sample& sample = data.samples[rows[i]];
    try {
      if (!sample.pixels && !sample.encoded && !sample.region) clues[i] = clues_of(sample, options);
    } catch (const Error&) {
      clues[i] = {};  // A feature file outlives its images.
    }
    progress.advance();
  });
  Indices read = all_indices(rows.size());
  std::erase_if(read, [&](std::size_t i) { return clues[i].front().empty(); });
  if (read.empty()) return {};
  LabelledImages all{select(labels.ids, select(rows, read)), select(units, select(rows, read)), {}};
  all.sizes = class_sizes(all.labels, labels.classes.size());

  std::vector<Shortcut> found;
  for (std::size_t kind = 0; kind < kClueNames.size(); ++kind) {
    Matrix<float> values(read.size(), clues[read.front()][kind].size());
    for (std::size_t i = 0; i < read.size(); ++i) std::ranges::copy(clues[read[i]][kind], values.row(i).begin());
    if (const std::optional<Shortcut> shortcut = shortcut_in(kClueNames[kind], values, all)) found.push_back(*shortcut);
  }
  return found;
}

}  // namespace svmtool
