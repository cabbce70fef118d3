#include "audit/duplicates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "audit/sketch.hpp"
#include "base/disjoint_sets.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "data/sample.hpp"
#include "kernel/measure.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/image.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

struct SketchedSample {
  std::size_t sample;
  Sketch sketch;
};

/// Joins the samples of equal content, and returns the first of each content.
Indices join_equal(const Features& data, DisjointSets& sets) {
  Indices distinct;
  std::unordered_map<std::uint64_t, std::size_t> first_with_content;
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    const std::uint64_t content = data.samples[i].content;
    const std::size_t first = content == 0 ? i : first_with_content.emplace(content, i).first->second;
    if (first == i) distinct.push_back(i);
    sets.join(i, first);
  }
  return distinct;
}

std::vector<SketchedSample> read_sketches(const Features& data, const Indices& samples, DecodeOptions options,
                                          Observer& observer) {
  options.max_side = Sketch::kUsefulImageSide;
  SampleReader reader(options);
  std::vector<std::optional<Sketch>> sketches(samples.size());
  Progress progress(observer, "making thumbnails", samples.size());
  parallel_for(samples.size(), [&](std::size_t i) {
    try {
      sketches[i].emplace(reader.read(data.samples[samples[i]]).pixels);
    } catch (const Error&) {
      sketches[i].reset();  // A feature file can outlive its images.
    }
    progress.advance();
  });

  std::vector<SketchedSample> sketched;
  std::vector<std::string> gone;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (const std::optional<Sketch>& sketch = sketches[i]) {
      sketched.push_back({samples[i], *sketch});
    } else {
      gone.push_back(data.samples[samples[i]].path);
    }
  }
  if (!gone.empty()) {
    observer.warning({fmt::format("{} can no longer be read, so only exact copies of them are found: {}",
                                  count_of(gone.size(), "image"), list_some(gone))});
  }
  return sketched;
}

/// Every pair is screened at the coarsest side, by a matrix product that is computed a band at a time. The few that
/// pass are then compared in detail.
void join_matching(const std::vector<SketchedSample>& images, DisjointSets& sets, Observer& observer) {
  const std::size_t n = images.size();
  Matrix<float> coarse(n, Sketch::gradient_count(Sketch::kCoarsestSide));
  parallel_for(n, [&](std::size_t i) {
    std::ranges::copy(images[i].sketch.gradients(Sketch::kCoarsestSide), coarse.row(i).begin());
  });
  const PackedRows packed(coarse);

  Matrix<float> band(PackedRows::kPanel * thread_count(), n);
  Progress progress(observer, "comparing thumbnails", n);
  for (std::size_t top = 0; top < n; top += band.rows()) {
    const std::size_t height = std::min(band.rows(), n - top);
    parallel_chunks(height, PackedRows::kPanel, [&](std::size_t first, std::size_t count) {
      measure_rows(Measure::Dot, coarse.view().row_range(top + first, count), packed, top, n,
                   band.view().row_range(first, count));
    });
    for (std::size_t i = top; i < top + height; ++i) {
      const std::span<const float> correlations = band.row(i - top);
      for (std::size_t j = i + 1; j < n; ++j) {
        if (correlations[j] < Sketch::kSameCorrelation) continue;
        const bool known = sets.root(images[i].sample) == sets.root(images[j].sample);
        if (!known && images[i].sketch.matches(images[j].sketch)) sets.join(images[i].sample, images[j].sample);
      }
    }
    progress.advance(height);
  }
}

std::vector<DuplicateGroup> duplicate_groups(const Features& data, DisjointSets& sets) {
  std::vector<DuplicateGroup> groups(data.samples.size(), {.exact = true});
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    const std::size_t first = sets.root(i);
    DuplicateGroup& group = groups[first];
    group.samples.push_back(i);
    if (data.samples[i].content != data.samples[first].content) group.exact = false;
    if (data.samples[i].label() != data.samples[first].label()) group.crosses_classes = true;
  }
  std::erase_if(groups, [](const DuplicateGroup& group) { return group.samples.size() < 2; });
  std::ranges::stable_sort(groups, std::greater(), &DuplicateGroup::crosses_classes);
  return groups;
}

}  // namespace

std::vector<DuplicateGroup> find_duplicates(const Features& data, Observer& observer) {
  DisjointSets sets(data.samples.size());
  const Indices distinct = join_equal(data, sets);
  if (data.space.extractor) {
    join_matching(read_sketches(data, distinct, data.space.extractor->decode, observer), sets, observer);
  }
  return duplicate_groups(data, sets);
}

}  // namespace svmtool
