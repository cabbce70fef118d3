#include "svmtool/watch.hpp"

#include <filesystem>
#include <map>

#include "base/phrases.hpp"
#include "data/readers/walk.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"
#include "watch/journal.hpp"

// The folders are listed again and again, since the system tells of no changes on a network share. A file is complete
// when it has stopped changing, no process has it open for writing, and it can be decoded.
namespace svmtool {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kMinPause = 100ms;
constexpr auto kSettling = 200ms;
/// A file that cannot be decoded may only be waiting for its rest. Its failure is reported after this long.
constexpr auto kPatience = 10s;
/// A file that is gone is remembered for this long, in case a share comes back.
constexpr auto kRemembered = 1h;

struct WatchedFile {
  enum Stage { Waiting, Undecodable, Answered };

  std::string version;
  Stage stage = Waiting;
  Clock::time_point changed;
  Clock::time_point listed;
  std::uint64_t answered_content = 0;  ///< `Sample::content` when it was last answered.

  [[nodiscard]] bool is_due(Clock::time_point now) const {
    return stage != Answered && now - changed >= (stage == Waiting ? kSettling : kPatience);
  }
};

class Watch {
 public:
  Watch(const WatchOptions& options, Observer& observer) : options_(options), observer_(observer) {
    const std::vector<std::string> paths = list();
    update(paths);
    if (options.earlier_answers.empty()) return;
    const std::map<std::string, AnsweredFile> answered = journal_.resume(options.earlier_answers, paths);
    for (const auto& [path, earlier] : answered) {
      WatchedFile& file = files_.at(path);
      file.answered_content = earlier.content;
      if (earlier.version == file.version) file.stage = WatchedFile::Answered;
    }
    if (!answered.empty()) observer.note(count_of(answered.size(), "image") + " had a row already");
  }

  /// Lists the folders, and returns the files that should be tried now.
  std::vector<Sample> look() {
    std::vector<Sample> due;
    try {
      const std::vector<std::string> paths = list();
      update(paths);
      for (const std::string& path : paths) {
        if (files_.at(path).is_due(Clock::now()) && !is_being_written(path)) due.push_back({path});
      }
      failure_.clear();
    } catch (const Error& error) {
      if (std::exchange(failure_, error.what()) != error.what()) observer_.warning({failure_ + "; still watching"});
    }
    return due;
  }

  /// Notes an answer, and returns whether it is to be handed on.
  bool settle(const Answer& answer) {
    WatchedFile& file = files_.at(answer.sample.path);
    if (file.version.empty() || version_of(answer.sample.path) != file.version) return false;
    if (answer.prediction.failure && file.stage == WatchedFile::Waiting) {
      file.stage = WatchedFile::Undecodable;
      return false;
    }
    file.stage = WatchedFile::Answered;
    const std::uint64_t content = answer.sample.content;
    return std::exchange(file.answered_content, content) != content || content == 0;
  }

  /// Notes that an answer has been handed on.
  void record(const Answer& answer) {
    journal_.add(answer.sample.path, {files_.at(answer.sample.path).version, answer.sample.content});
  }

 private:
  [[nodiscard]] std::vector<std::string> list() const {
    std::vector<std::string> paths;
    for (const std::string& folder : options_.folders) {
      for (const std::string& image : walk(folder, Recognition::ByName, observer_).images)
        paths.push_back(std::filesystem::path(folder) / image);
    }
    return paths;
  }

  void update(const std::vector<std::string>& paths) {
    const auto now = Clock::now();
    for (const std::string& path : paths) {
      WatchedFile& file = files_[path];
      file.listed = now;
      if (std::string version = version_of(path); version != file.version)
        file = {std::move(version), WatchedFile::Waiting, now, now, file.answered_content};
    }
    std::erase_if(files_, [&](const auto& entry) { return now - entry.second.listed > kRemembered; });
  }

  const WatchOptions& options_;
  Observer& observer_;
  Journal journal_;
  std::map<std::string, WatchedFile> files_;
  std::string failure_;  ///< Why the last look failed, so that it is said once.
};

void validate(const Model& model, const WatchOptions& options) {
  if (!options.wait) throw UsageError("a watch needs a function that waits");
  if (options.prediction.shard) throw UsageError("`shard` does not apply to a watch");
  if (!model.space().extractor) throw UsageError("the model was trained on a table of features, and takes no images");
  for (const std::string& folder : options.folders) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored))
      throw Error(printable(folder) + " is not a folder, and only folders can be watched");
    const auto lies_inside = [&](const std::string& other) { return &other != &folder && lies_in(other, folder); };
    for (const auto* others : {&options.outputs, &options.folders}) {
      if (const auto inner = std::ranges::find_if(*others, lies_inside); inner != others->end()) {
        throw UsageError(fmt::format("{} lies in the watched folder {}, so its images would be answered again",
                                     printable(*inner), printable(folder)),
                         "keep the two apart");
      }
    }
  }
}

}  // namespace

void watch_folders(const Model& model, const WatchOptions& options, const PredictionStream::Receiver& receiver,
                   Observer& observer) {
  constexpr std::size_t kAtOnce = 128;  // The watch can end only between batches of this size.
  validate(model, options);
  Watch watch(options, observer);
  const auto sift = [&](std::span<const Answer> answers) {
    std::vector<Answer> settled;
    std::ranges::copy_if(answers, std::back_inserter(settled), [&](const Answer& one) { return watch.settle(one); });
    if (!settled.empty()) receiver(settled);
    for (const Answer& answer : settled) watch.record(answer);
  };
  PredictionStream stream(model, options.prediction, sift, observer);
  std::vector<Sample> due;
  for (std::chrono::milliseconds pause = kMinPause; options.wait(due.empty() ? pause : 0ms);) {
    if (due.empty()) {
      const auto start = Clock::now();
      due = watch.look();
      std::ranges::reverse(due);
      // However large the folders are, listing them takes at most a fifth of one core.
      pause = std::max(kMinPause, 4 * std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start));
    }
    const std::vector<Sample> batch(due.rbegin(), due.rbegin() + std::min(kAtOnce, due.size()));
    due.resize(due.size() - batch.size());
    stream.answer(batch);
  }
  stream.finish();
}

}  // namespace svmtool
