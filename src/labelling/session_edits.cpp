#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "io/cell.hpp"
#include "labelling/session_state.hpp"
#include "svmtool/error.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/names.hpp"

// The members of a session that change what is on disk.
namespace svmtool {
namespace {

using State = LabellingSession::State;

constexpr std::size_t kMaxClassNameLength = 100;
constexpr std::size_t kMaxEditsKept = 1000;

void set_or_erase(LabelsByName& marks, const std::string& name, const std::string& value) {
  if (value.empty()) {
    marks.erase(name);
  } else {
    marks[name] = value;
  }
}

/// Adds the class if it is new, and returns its name as stored. Refuses a name that the sheet cannot hold.
std::string make_class(Marks& marks, const std::string& typed) {
  if (std::ranges::count(marks.classes, typed) > 0) return typed;
  std::string name(trim(typed));
  if (name.empty()) throw UsageError("a class needs a name");
  if (printable(name) != name || character_count(name) > kMaxClassNameLength)
    throw UsageError(fmt::format("a class's name is one line of at most {} characters", kMaxClassNameLength));
  if (name.find_first_of(";|") != std::string::npos)
    throw UsageError("a class's name cannot have ; or |, which join several labels in a sheet");
  if (means_missing(name) || suggests_no_label(name))
    throw UsageError(in_quotes(name) + " means no label in a sheet", "choose another name");
  if (std::ranges::count(marks.classes, name) == 0) marks.classes.push_back(name);
  return name;
}

PastEdit difference(const Marks& before, const Marks& after) {
  PastEdit edit{{}, before.classes, after.classes};
  for (const auto kind : {&Marks::labels, &Marks::confirmed, &Marks::skipped}) {
    for (const auto& [name, value] : before.*kind) {
      if (!(after.*kind).contains(name)) edit.entries.push_back({kind, name, value, ""});
    }
    for (const auto& [name, value] : after.*kind) {
      const std::string& old = label_in(before.*kind, name);
      if (old != value) edit.entries.push_back({kind, name, old, value});
    }
  }
  return edit;
}

LabellingSession::Edit apply_edit(State& state, const std::function<void(Marks&)>& edit) {
  const std::scoped_lock lock(state.mutex);
  state.follow_sheet();
  PastEdit past;
  const auto record = [&](Marks& marks) {
    edit(marks);
    past = difference(state.ledger.marks(), marks);
  };
  state.ledger.change(record, Observer::none());
  state.follow_sheet();
  state.past_edits[state.next_edit] = std::move(past);
  if (state.past_edits.size() > kMaxEditsKept) state.past_edits.erase(state.past_edits.begin());
  return state.next_edit++;
}

}  // namespace

LabellingSession::Edit LabellingSession::label(std::span<const Answer> answers) {
  return apply_edit(*state_, [&](Marks& marks) {
    for (const Answer& answer : answers) {
      const std::string& name = state_->name_of(answer.image);
      set_or_erase(marks.labels, name, answer.label.empty() ? "" : make_class(marks, answer.label));
      marks.skipped.erase(name);
    }
  });
}

LabellingSession::Edit LabellingSession::skip(std::span<const ImageId> images) {
  return apply_edit(*state_, [&](Marks& marks) {
    for (const ImageId image : images) {
      const std::string& name = state_->name_of(image);
      if (!marks.labels.contains(name)) marks.skipped[name] = "yes";
    }
  });
}

LabellingSession::Edit LabellingSession::confirm(std::span<const ImageId> images) {
  return apply_edit(*state_, [&](Marks& marks) {
    for (const ImageId image : images) {
      const std::string& name = state_->name_of(image);
      set_or_erase(marks.confirmed, name, label_in(marks.labels, name));
    }
  });
}

LabellingSession::Edit LabellingSession::add_class(const std::string& name) {
  return apply_edit(*state_, [&](Marks& marks) { make_class(marks, name); });
}

LabellingSession::Edit LabellingSession::rename_class(const std::string& from, const std::string& to) {
  return apply_edit(*state_, [&](Marks& marks) {
    const std::size_t count = marks.classes.size();
    const std::size_t place = std::ranges::find(marks.classes, from) - marks.classes.begin();
    if (place == count) throw UsageError("there is no class " + in_quotes(from));
    const std::string name = to.empty() ? "" : make_class(marks, to);
    if (name == from) return;
    if (marks.classes.size() > count) std::swap(marks.classes[place], marks.classes.back());  // It keeps its place.
    std::erase(marks.classes, from);
    for (LabelsByName* kind : {&marks.labels, &marks.confirmed}) {
      for (auto& entry : *kind) {
        if (entry.second == from) entry.second = name;
      }
      std::erase_if(*kind, [](const auto& entry) { return entry.second.empty(); });
    }
  });
}

LabellingSession::Edit LabellingSession::settle_vanished(bool restore) {
  return apply_edit(*state_, [&](Marks& marks) {
    for (const auto& [name, label] : std::exchange(marks.vanished, {})) {
      if (restore) marks.labels[name] = label;
    }
  });
}

LabellingSession::Edit LabellingSession::undo(Edit edit) {
  return apply_edit(*state_, [&](Marks& marks) {
    if (!state_->past_edits.contains(edit)) throw UsageError("that change is too old to be undone");
    const PastEdit& past = state_->past_edits.at(edit);
    const auto stands = [&](const PastEdit::Entry& entry) {
      return label_in(marks.*entry.kind, entry.name) == entry.after;
    };
    if (!past.entries.empty() && std::ranges::none_of(past.entries, stands))
      throw UsageError("that cannot be undone: it has been changed elsewhere since");
    for (const PastEdit::Entry& entry : past.entries) {
      if (stands(entry)) set_or_erase(marks.*entry.kind, entry.name, entry.before);
    }
    if (marks.classes == past.classes_after) marks.classes = past.classes_before;
  });
}

void LabellingSession::save() {
  const std::scoped_lock lock(state_->mutex);
  state_->saving = true;
  state_->changed.notify_all();
}

void LabellingSession::wait_until_saved() {
  std::unique_lock lock(state_->mutex);
  state_->changed.wait(lock, [&] { return !state_->saving; });
}

}  // namespace svmtool
