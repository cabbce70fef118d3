#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "data/sample.hpp"
#include "image/encode.hpp"
#include "labelling/chooser.hpp"
#include "labelling/session_state.hpp"
#include "svmtool/labelling.hpp"

// The members of a session that change nothing.
namespace svmtool {
namespace {

using State = LabellingSession::State;

// The caller of each function in this namespace must hold the state's lock.

ImageCard card_of(const State& state, ImageId id, std::optional<Reason> reason = {}) {
  const Marks& marks = state.ledger.marks();
  const std::string& name = state.name_of(id);
  ImageCard card{id, name, label_in(marks.labels, name)};
  card.skipped = card.label.empty() && marks.skipped.contains(name);
  card.usable = state.is_usable(id);
  card.guess = state.guesses->of(id);
  // The class may have been renamed or merged since it was guessed.
  if (card.guess && std::ranges::count(marks.classes, card.guess->label) == 0) card.guess.reset();
  card.reason = reason;
  card.confirmed = !card.label.empty() && label_in(marks.confirmed, name) == card.label;
  return card;
}

/// The first `count` usable images among `ids` that pass any `filter`.
std::vector<ImageCard> cards_among(const State& state, const Indices& ids, std::size_t count,
                                   const std::function<bool(const ImageCard&)>& filter = {}) {
  std::vector<ImageCard> cards;
  for (std::size_t i = 0; i < ids.size() && cards.size() < count; ++i) {
    ImageCard card = card_of(state, ids[i]);
    if (card.usable && (!filter || filter(card))) cards.push_back(std::move(card));
  }
  return cards;
}

std::vector<ImageCard> suspect_cards(const State& state, std::size_t count) {
  Indices ids;
  for (const SuspectLabel& suspect : state.guesses->suspects) ids.push_back(suspect.sample);
  return cards_among(state, ids, count, [](const ImageCard& card) {
    return !card.label.empty() && card.guess && card.guess->label != card.label && !card.confirmed;
  });
}

std::vector<Indices> open_groups(const State& state) {
  if (!state.pool) return {};
  return unlabelled_groups(*state.pool, annotations_of(state.ledger.marks(), *state.pool, state.usable));
}

void count_images(const State& state, LabellingStatus& status) {
  const Marks& marks = state.ledger.marks();
  std::unordered_map<std::string_view, ClassProgress> classes;
  const std::size_t measured = state.measured;
  for (const auto& [name, id] : state.usable) {
    status.measured += id < measured ? 1 : 0;
    if (const std::string& label = label_in(marks.labels, name); !label.empty()) {
      ++status.labelled;
      ++classes[label].labelled;
      const std::optional<Guess> guess = state.guesses->of(id);
      if (guess && guess->label != label) ++classes[label].missed;
      continue;
    }
    status.skipped += marks.skipped.count(name);
    if (id < state.guesses->rows.size()) ++classes[state.guesses->classes[state.guesses->rows[id].best]].guessed;
  }
  for (const std::string& name : marks.classes) status.classes.emplace_back(classes[name]).name = name;
}

}  // namespace

LabellingSession::LabellingSession(const LabellingOptions& options, Observer& observer)
    : state_(std::make_unique<State>(options, require_image_names(options, observer), observer)) {}

LabellingSession::~LabellingSession() { wait_until_saved(); }

LabellingStatus LabellingSession::status() {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  state.follow_sheet();
  const bool is_pooling =
      state.measured >= state.names.size() && (!state.pool || state.pool->size() < state.names.size());
  LabellingStatus status{.revision = state.revision,
                         .images = state.usable.size(),
                         .groups = open_groups(state).size(),
                         .suspects = suspect_cards(state, SIZE_MAX).size(),
                         .vanished = state.ledger.marks().vanished.size(),
                         .learning = is_pooling || (state.pool && state.learned_revision != state.input_revision),
                         .estimate = state.guesses->estimate,
                         .warnings = state.sheet_warnings,
                         .saving = state.saving,
                         .saved = state.saved,
                         .save_failure = state.save_failure};
  count_images(state, status);
  if (!state.unreadable.empty())
    status.warnings.push_back({count_of(state.unreadable.size(), "file") + " could not be read"});
  for (const auto* failure : {&state.learning_failure, &state.measuring_failure, &state.sheet_failure}) {
    if (*failure) status.failure = *failure;
  }
  return status;
}

std::vector<ImageCard> LabellingSession::cards(std::span<const ImageId> images) {
  const std::scoped_lock lock(state_->mutex);
  std::vector<ImageCard> found;
  for (const ImageId id : images) {
    const auto now = state_->usable.find(state_->name_of(id));
    found.push_back(card_of(*state_, now == state_->usable.end() ? id : now->second));
  }
  return found;
}

std::vector<ImageCard> LabellingSession::next(std::size_t count) {
  std::unique_lock lock(state_->mutex);
  const std::shared_ptr<const Pool> pool = state_->pool;
  const std::shared_ptr<const Guesses> guesses = state_->guesses;
  const Annotations annotations = pool ? annotations_of(state_->ledger.marks(), *pool, state_->usable) : Annotations();
  lock.unlock();
  const auto chosen = pool ? choose_images(*pool, annotations, *guesses, count) : std::vector<ChosenImage>();
  if (chosen.empty()) return next_random(count);
  lock.lock();
  std::vector<ImageCard> found;
  found.reserve(chosen.size());
  for (const ChosenImage& image : chosen) found.push_back(card_of(*state_, image.row, image.reason));
  return found;
}

std::vector<ImageCard> LabellingSession::next_random(std::size_t count) {
  const std::scoped_lock lock(state_->mutex);
  Indices ids = state_->pool ? state_->pool->order : Indices();
  for (ImageId id = state_->pool ? state_->pool->size() : 0; id < state_->names.size(); ++id) ids.push_back(id);
  std::vector<ImageCard> found =
      cards_among(*state_, ids, count, [](const ImageCard& card) { return card.label.empty() && !card.skipped; });
  for (ImageCard& card : found) card.reason = Reason::Random;
  return found;
}

std::vector<LookAlikes> LabellingSession::groups(std::size_t count) {
  const std::scoped_lock lock(state_->mutex);
  std::vector<LookAlikes> found;
  for (const Indices& group : open_groups(*state_)) found.push_back({group.size(), cards_among(*state_, group, count)});
  return found;
}

std::vector<ImageCard> LabellingSession::look_alikes(ImageId image, std::size_t count) {
  std::unique_lock lock(state_->mutex);
  const std::shared_ptr<const Pool> pool = state_->pool;
  if (!state_->is_usable(image) || !pool || image >= pool->size()) return {};
  lock.unlock();
  const Indices nearest = pool->by_distance_from(image);
  lock.lock();
  return cards_among(*state_, nearest, count);
}

std::vector<ImageCard> LabellingSession::members(const std::string& name, bool guessed, std::size_t count) {
  const std::scoped_lock lock(state_->mutex);
  const auto is_guessed = [&](const ImageCard& card) { return card.guess && card.guess->label == name; };
  std::vector<ImageCard> found = cards_among(
      *state_, all_indices(state_->names.size()), SIZE_MAX,
      [&](const ImageCard& card) { return guessed ? card.label.empty() && is_guessed(card) : card.label == name; });
  std::ranges::stable_sort(found, {}, [&](const ImageCard& card) {
    return card.guess.value_or(Guess()).confidence * (is_guessed(card) ? 1 : -1);
  });
  found.resize(std::min(count, found.size()));
  return found;
}

std::vector<ImageCard> LabellingSession::suspects(std::size_t count) {
  const std::scoped_lock lock(state_->mutex);
  return suspect_cards(*state_, count);
}

std::vector<ImageCard> LabellingSession::skipped(std::size_t count) {
  const std::scoped_lock lock(state_->mutex);
  return cards_among(*state_, all_indices(state_->names.size()), count,
                     [](const ImageCard& card) { return card.skipped; });
}

std::string LabellingSession::jpeg(ImageId image, int side) {
  constexpr int kQuality = 88;
  std::unique_lock lock(state_->mutex);
  const Sample sample{image_path(state_->options.folder, state_->name_of(image))};
  DecodeOptions decoding = state_->decoding;
  lock.unlock();
  decoding.max_side = side;
  decoding.memory = state_->options.loading.memory.bytes;
  return encode_jpeg(SampleReader(decoding).read(sample).pixels, kQuality);
}

}  // namespace svmtool
