#include "labelling/session_state.hpp"

#include <fmt/format.h>

#include <array>
#include <exception>
#include <filesystem>
#include <new>
#include <system_error>
#include <utility>

#include "features/readings.hpp"
#include "io/workbook.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"
#include "svmtool/resources.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;
using State = LabellingSession::State;

/// The sheet is read again after every edit. This observer collects the warnings of one reading, and passes on only
/// those that are new. Notes are passed on only from the first reading.
class SheetListener : public Observer {
 public:
  explicit SheetListener(State& state) : state_(state) {}

  void note(std::string_view message) override {
    if (state_.revision == 0) state_.observer.note(message);
  }
  void warning(const Warning& warning) override {
    warnings.push_back(warning);
    if (state_.told.insert(warning.message).second) state_.observer.warning(warning);
  }

  std::vector<Warning> warnings;

 private:
  State& state_;
};

class StopListener : public Observer {
 public:
  explicit StopListener(const State& state) : state_(state) {}
  [[nodiscard]] bool cancelled() override { return state_.stopping; }

 private:
  const State& state_;
};

void check_outputs(const LabellingOptions& options, const std::vector<std::string>& names) {
  const std::array outputs{options.sheet_path(), options.model_path(), options.whole_sheet_path()};
  const std::string extension = extension_of(outputs[0]);
  std::error_code ignored;
  if (extension == ".xlsx" || extension == ".ods" ||
      (fs::is_regular_file(outputs[0], ignored) && is_workbook(InputFile(outputs[0])))) {
    throw UsageError(printable(outputs[0]) + ": labels cannot be written into a workbook",
                     "save it as CSV, and give that");
  }
  const bool is_text = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  if (!is_text && names_a_format(outputs[0]) && !fs::exists(outputs[0], ignored))
    throw UsageError(printable(outputs[0]) + ": labels are written as CSV", "end the name with .csv");
  std::set<fs::path> different;
  for (const std::string& output : outputs) {
    try {
      check_output_path(output, {});
    } catch (const Error& error) {
      if (!options.sheet.empty() || output == options.model) throw;
      throw Error(error.what(), "keep the labels elsewhere with `sheet`");
    }
    if (!different.insert(fs::weakly_canonical(fs::absolute(output))).second)
      throw UsageError("the model would replace the sheet " + printable(output), "give it a name of its own");
  }
  std::vector<Sample> images;
  images.reserve(names.size());
  for (const std::string& name : names) images.push_back({image_path(options.folder, name)});
  protect_images(images, outputs);
  check_output_path(options.model_path(), {}, OutputKind::Model);
}

}  // namespace

State::State(const LabellingOptions& chosen, std::vector<std::string> listed, Observer& outer)
    : options(chosen), observer(outer), names(std::move(listed)), ledger(options, {names.begin(), names.end()}) {
  check_outputs(options, names);
  for (const std::string& name : names) usable.emplace(name, usable.size());
  follow_sheet();
  if (sheet_failure) throw Error(*sheet_failure);
  plan = plan_measuring(options, names.size(), observer);
  decoding = plan.space.extractor->decode;

  const std::size_t threads = thread_count();
  measurer = std::thread([this, threads] { with_threads(threads, [&] { keep_measuring(*this); }); });
  learner = std::thread([this, threads] { with_threads(threads, [&] { keep_learning(*this); }); });
}

State::~State() {
  {
    const std::scoped_lock lock(mutex);
    stopping = true;
  }
  changed.notify_all();
  measurer.join();
  learner.join();
}

void State::request_learning() {
  ++revision;
  ++input_revision;
  changed.notify_all();
}

void State::follow_sheet() {
  SheetListener listener(*this);
  sheet_failure = failure_of([&] {
    if (!ledger.refresh(listener)) return;
    sheet_warnings = std::move(listener.warnings);
    request_learning();
  });
}

const std::string& State::name_of(ImageId image) const {
  if (image >= names.size()) throw UsageError(fmt::format("there is no picture {}", image));
  return names[image];
}

bool State::is_usable(ImageId image) const {
  const auto found = usable.find(name_of(image));
  return found != usable.end() && found->second == image;
}

std::optional<Error> failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled&) {
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error("out of memory");
  } catch (const std::exception& error) {
    return Error(error.what());
  }
  return std::nullopt;
}

void keep_learning(State& state) {
  StopListener listener(state);
  std::shared_ptr<const Pool> pool;
  std::optional<Guesser> guesser;
  std::unique_lock lock(state.mutex);
  while (true) {
    state.changed.wait(
        lock, [&] { return state.stopping || (state.pool && state.learned_revision != state.input_revision); });
    if (state.stopping) return;
    if (pool != state.pool) guesser.reset();
    pool = state.pool;
    const std::uint64_t input_revision = state.input_revision;
    const Annotations annotations = annotations_of(state.ledger.marks(), *pool, state.usable);

    lock.unlock();
    Guesses guesses;
    const std::optional<Error> failure = failure_of([&] {
      if (!guesser) guesser.emplace(*pool, state.plan.cache_bytes);
      guesses = guesser->learn(annotations, listener);
    });
    if (failure) guesser.reset();
    lock.lock();

    state.learning_failure = failure;
    state.guesses = std::make_shared<Guesses>(std::move(guesses));
    state.learned_revision = input_revision;
    ++state.revision;
  }
}

}  // namespace svmtool
