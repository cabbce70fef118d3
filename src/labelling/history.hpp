#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "labelling/image_contents.hpp"
#include "labelling/sheet_file.hpp"

namespace svmtool {

/// What is remembered of each marked image, in a hidden file beside the sheet: its content, by which it is found
/// under a new name; and its last label, which outlives an older sheet that is saved over the current one.
///
/// `marked` always means the images that are labelled or skipped now, by name. A skipped one has an empty label.
class History {
 public:
  /// A missing file is an empty history. A damaged one counts as far as it can be read, since the sheet has the labels.
  static History read(const std::string& path, const SheetPaths& paths);
  /// Empty if there is nothing to remember.
  [[nodiscard]] std::string text(const SheetPaths& paths) const;

  /// Finds the images that were renamed, by their content. If one of them took the name of an image that is gone, the
  /// missing image moves to a name that no file has, where its label waits for it to come back.
  [[nodiscard]] Moves find_moves(const LabelsByName& marked, ImageContents& contents) const;
  void follow(const Moves& moves);

  /// Remembers the labels and contents of `marked`. A label that has vanished stays as it was remembered.
  void update(const LabelsByName& marked, ImageContents& contents);
  /// Records a change that a person made on purpose. Either label may be empty.
  void relabel(const std::string& name, const std::string& before, const std::string& after);

  /// The remembered labels of `images` that `labels` lacks, or has put back to an earlier one.
  [[nodiscard]] LabelsByName vanished(const LabelsByName& labels, const ImageNames& images) const;

 private:
  struct Entry {
    std::string label;
    std::set<std::string> earlier;  ///< Labels that a person has replaced.
    std::optional<FileContent> content;

    [[nodiscard]] bool is_lost_by(const std::string& now) const {
      return !label.empty() && now != label && (now.empty() || earlier.contains(now));
    }
  };

  [[nodiscard]] std::set<std::string> displaced(const LabelsByName& marked, ImageContents& contents) const;
  void forget_superseded(const LabelsByName& marked, const ImageContents& contents);

  std::map<std::string, Entry> entries_;
};

/// Gives the entries of `named` their new names, all at once, so that two may change places.
template <class Value>
void rename_keys(std::map<std::string, Value>& named, const Moves& moves) {
  std::map<std::string, Value> moved;
  for (const auto& [from, to] : moves) {
    if (auto node = named.extract(from)) moved[to] = std::move(node.mapped());
  }
  for (auto& [name, value] : moved) named[name] = std::move(value);
}

}  // namespace svmtool
