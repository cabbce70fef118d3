#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <system_error>
#include <unordered_map>
#include <utility>

#include "features/feature_space.hpp"
#include "image/intensity.hpp"
#include "labelling/results.hpp"
#include "labelling/session_state.hpp"
#include "svmtool/features.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;
using State = LabellingSession::State;
using Clock = std::chrono::steady_clock;

/// The first groups appear after this many images. Each later stage is as large as all before it.
constexpr std::size_t kFirstStage = 320;
constexpr std::chrono::seconds kMinPause{2};
/// A large or slow folder is listed less often: the pause is at least this many times as long as a listing.
constexpr int kPausePerListing = 30;

fs::file_time_type time_of(const std::string& path) {
  std::error_code ignored;
  return fs::last_write_time(path, ignored);
}

/// Owns the unweighted features, which have a row for each id so far.
class Measurer : public Observer {
 public:
  explicit Measurer(State& state)
      : state_(state), data_{state.plan.space, {}, Vectors(0, state.plan.space.dimensions())} {}

  void run() {
    while (!state_.stopping) {
      const std::optional<Error> failure = failure_of([&] { measure_the_rest(); });
      std::unique_lock lock(state_.mutex);
      state_.measuring_failure = failure;
      const auto pause = failure ? kPausePerListing * kMinPause : pause_;
      state_.changed.wait_for(lock, pause, [&] { return state_.stopping || state_.saving; });
      const bool saving = state_.saving;
      lock.unlock();
      // A folder that cannot be listed for the moment, such as a drive that is unplugged, has lost no image.
      failure_of([&] { follow_folder(); });
      if (saving) save();
    }
  }

  void progress(std::string_view stage, std::size_t done, std::size_t /*total*/) override {
    if (stage != "reading images") return;
    state_.measured = std::max(state_.measured.load(), first_ + done);
    state_.observer.progress(stage, state_.measured, total_);
  }
  void warning(const Warning& warning) override { state_.observer.warning(warning); }
  [[nodiscard]] bool cancelled() override { return state_.stopping; }

 private:
  /// Only this thread changes `names` and `usable`, so it may read them without the lock.
  void measure_the_rest() {
    total_ = state_.names.size();
    while (data_.samples.size() < total_) {
      const std::size_t done = data_.samples.size();
      const std::size_t end = std::max(kFirstStage, 2 * done);
      measure(done, end + end / 4 < total_ ? end : total_);
      if (data_.samples.size() == total_ && std::exchange(ranges_differ_, false)) measure(0, total_);
      publish();
    }
  }

  void measure(std::size_t first, std::size_t end) {
    first_ = first;
    Dataset images;
    for (ImageId id = first; id < end; ++id) {
      images.samples.push_back({.path = image_path(state_.options.folder, state_.names[id]), .row = id});
      if (state_.is_usable(id)) times_.try_emplace(state_.names[id], time_of(images.samples.back().path));
    }
    const Features part = extract_features(std::move(images), state_.plan.loading, *this);
    adopt_ranges(part.space.extractor->decode.ranges, first == 0);

    data_.vectors.resize_rows(end);
    data_.samples.resize(first);
    data_.samples.resize(end);
    for (std::size_t i = 0; i < part.samples.size(); ++i) {
      const ImageId id = std::exchange((data_.samples[part.samples[i].row] = part.samples[i]).row, 0);
      std::ranges::copy(part.vectors.row(i), data_.vectors.row(id).begin());
    }
    const std::scoped_lock lock(state_.mutex);
    for (ImageId id = first; id < end; ++id) {
      if (!data_.samples[id].path.empty() || !state_.is_usable(id)) continue;
      state_.usable.erase(state_.names[id]);
      state_.unreadable.insert(state_.names[id]);
    }
  }

  /// Each stage fits an intensity range to its own images of over 8 bits. If the stages' ranges differ, all images are
  /// measured again at the end, together.
  void adopt_ranges(const IntensityRanges& own, bool replaces) {
    ExtractorSettings settings = *data_.space.extractor;
    IntensityRanges& ranges = settings.decode.ranges;
    if (replaces) ranges = own;
    for (const auto kind : {&IntensityRanges::integer, &IntensityRanges::floating})
      ranges_differ_ = ranges_differ_ || (own.*kind && ranges.*kind && own.*kind != ranges.*kind);
    ranges = widest(ranges, own);
    set_extractor(data_.space, settings);
  }

  void publish() {
    std::multimap<std::uint64_t, ImageId> ranked;
    for (ImageId id = 0; id < data_.samples.size(); ++id) {
      if (state_.is_usable(id)) ranked.emplace(random_rank(state_.names[id], state_.options.seed), id);
    }
    Indices order;
    for (const auto& entry : ranked) order.push_back(entry.second);
    auto pool = std::make_shared<const Pool>(data_, std::move(order), state_.options.seed);
    const std::scoped_lock lock(state_.mutex);
    state_.pool = std::move(pool);
    state_.decoding = data_.space.extractor->decode;
    state_.request_learning();
  }

  /// An image that is added, or comes back, gets a new id. So does one that has changed: it may have been turned, or
  /// half copied.
  void follow_folder() {
    const Clock::time_point start = Clock::now();
    const std::vector<std::string> listed = list_image_names(state_.options, Observer::none());
    ImageNames present(listed.begin(), listed.end());
    ImageNames outdated;
    for (const auto& [name, time] : times_) {
      if (!present.contains(name) || time != time_of(image_path(state_.options.folder, name))) outdated.insert(name);
    }
    pause_ = std::max<Clock::duration>(kMinPause, kPausePerListing * (Clock::now() - start));

    const std::scoped_lock lock(state_.mutex);
    for (const std::string& name : outdated) {
      times_.erase(name);
      state_.unreadable.erase(name);
    }
    const std::size_t known = state_.names.size();
    const std::size_t removed = std::erase_if(state_.usable, [&](const auto& entry) {
      return !present.contains(entry.first) || outdated.contains(entry.first);
    });
    for (const std::string& name : listed) {
      if (!state_.unreadable.contains(name) && state_.usable.emplace(name, state_.names.size()).second)
        state_.names.push_back(name);
    }
    if (removed == 0 && known == state_.names.size()) return;
    state_.ledger.set_images(std::move(present));
    state_.follow_sheet();
  }

  void save() {
    std::optional<SavedLabelling> saved;
    const std::optional<Error> failure = failure_of([&] {
      measure_the_rest();
      std::unique_lock lock(state_.mutex);
      state_.follow_sheet();
      if (state_.sheet_failure) throw Error(*state_.sheet_failure);
      const std::map<std::string, ImageId> rows(state_.usable.begin(), state_.usable.end());
      const LabelsByName labels = state_.ledger.marks().labels;
      lock.unlock();
      saved = save_results(state_.options, data_, rows, labels, state_.plan.training_bytes, *this);
    });
    const std::scoped_lock lock(state_.mutex);
    state_.saved = saved;
    state_.save_failure = failure;
    state_.saving = false;
    state_.changed.notify_all();
  }

  State& state_;
  Features data_;                                              ///< The sample of an unreadable image has no path.
  std::unordered_map<std::string, fs::file_time_type> times_;  ///< Each file's time when it was measured.
  bool ranges_differ_ = false;
  std::size_t first_ = 0;  ///< The first id of the stage that is being measured.
  std::size_t total_ = 0;
  Clock::duration pause_ = kMinPause;
};

}  // namespace

void keep_measuring(State& state) { Measurer(state).run(); }

}  // namespace svmtool
