#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "image/options.hpp"
#include "labelling/folder.hpp"
#include "labelling/guesser.hpp"
#include "labelling/ledger.hpp"
#include "labelling/pool.hpp"
#include "svmtool/error.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// What it takes to undo an edit.
struct PastEdit {
  struct Entry {
    LabelsByName Marks::*kind;
    std::string name;
    std::string before;  ///< Empty for none.
    std::string after;
  };
  std::vector<Entry> entries;
  std::vector<std::string> classes_before;
  std::vector<std::string> classes_after;
};

/// Three kinds of thread share this. Callers read it and edit the sheet. The measurer follows the folder, computes
/// features and saves results. The learner turns the latest labels into guesses. Long work is done outside the lock, on
/// a pool and guesses that never change.
///
/// An image's id is its row in every pool, and ids follow the random order. So the images that are measured so far
/// are a fair sample of the folder.
struct LabellingSession::State {
  State(const LabellingOptions& chosen, std::vector<std::string> listed, Observer& outer);
  ~State();

  const LabellingOptions options;
  Observer& observer;
  MeasuringPlan plan;  ///< Fixed before the threads start.
  std::atomic<bool> stopping = false;
  std::atomic<std::size_t> measured = 0;  ///< The images with lower ids have their features.

  std::mutex mutex;  ///< Guards all that follows.
  std::condition_variable changed;
  std::vector<std::string> names;                   ///< By id. It only grows.
  std::unordered_map<std::string, ImageId> usable;  ///< The images in the folder, unless known to be unreadable.
  Ledger ledger;
  std::map<Edit, PastEdit> past_edits;  ///< The edits that can still be undone.
  Edit next_edit = 0;
  std::shared_ptr<const Pool> pool;
  std::shared_ptr<const Guesses> guesses = std::make_shared<Guesses>();
  DecodeOptions decoding;  ///< Has the intensity ranges that are fitted so far.

  std::uint64_t revision = 0;
  std::uint64_t input_revision = 0;    ///< It grows whenever there is something new to learn from.
  std::uint64_t learned_revision = 0;  ///< The `input_revision` that `guesses` reflect.
  std::vector<Warning> sheet_warnings;
  std::set<std::string> told;  ///< The warnings about the sheet that `observer` has had.
  ImageNames unreadable;
  std::optional<Error> sheet_failure;
  std::optional<Error> measuring_failure;
  std::optional<Error> learning_failure;
  bool saving = false;
  std::optional<SavedLabelling> saved;
  std::optional<Error> save_failure;

  std::thread measurer;
  std::thread learner;

  // The caller of each of these members must hold the lock.

  void request_learning();
  /// Takes in what others have done to the sheet. If it cannot be read, that becomes `sheet_failure`.
  void follow_sheet();
  [[nodiscard]] const std::string& name_of(ImageId image) const;
  [[nodiscard]] bool is_usable(ImageId image) const;
};

/// The bodies of the two threads. They return once the state is `stopping`.
void keep_measuring(LabellingSession::State& state);
void keep_learning(LabellingSession::State& state);

/// Runs `work`, and returns the way in which it failed, if it did. Being cancelled is no failure.
std::optional<Error> failure_of(const std::function<void()>& work);

}  // namespace svmtool
