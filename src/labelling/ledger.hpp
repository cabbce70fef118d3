#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "labelling/history.hpp"
#include "labelling/pool.hpp"
#include "labelling/sheet_file.hpp"
#include "platform/atomic_file.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// All that people have said. The labels are in the sheet. The rest is in a hidden file of notes beside it, so that the
/// sheet stays a plain manifest.
struct Marks {
  LabelsByName labels;
  LabelsByName confirmed;            ///< The label that was confirmed. A later label may be suspected again.
  LabelsByName skipped;              ///< Only the names matter, and the values are any text but "".
  std::vector<std::string> classes;  ///< In the order in which they were made, with those that have no image yet.
  /// Labels that were in the sheet, and that someone else took out or put back to ones that we had replaced: perhaps by
  /// saving an older copy over it.
  LabelsByName vanished;
};

/// Turns `marks` from names to rows of `pool`. `rows` has every image now in the folder; some may lie past the pool.
Annotations annotations_of(const Marks& marks, const Pool& pool,
                           const std::unordered_map<std::string, std::size_t>& rows);

/// Keeps Marks on disk. The files are the truth: a change starts from what they hold now, whoever wrote that, and
/// counts once it is there. One thread uses it at a time.
class Ledger {
 public:
  /// Keeps a reference to `options`. Nothing is read yet.
  Ledger(const LabellingOptions& options, ImageNames images);

  void set_images(ImageNames images);

  /// Reads the files, and writes none. If it throws, the marks stay as they were.
  void read(Observer& observer);

  /// If the files have changed, reads them and returns true. It then stores the History and any moved images' paths.
  bool refresh(Observer& observer);

  /// Calls `edit` on the latest marks, and writes the result. Other processes that do the same wait their turn.
  void change(const std::function<void(Marks&)>& edit, Observer& observer);

  [[nodiscard]] const Marks& marks() const { return marks_; }

 private:
  [[nodiscard]] std::uint64_t hash_of_files() const;
  void write(const Marks& marks, const History& history, bool marks_too, const FileLock& lock);

  const LabellingOptions& options_;
  std::string notes_path_;
  std::string history_path_;
  ImageNames images_;
  ImageContents contents_;
  std::optional<std::uint64_t> read_hash_;  ///< The `hash_of_files` when they were last read.
  std::optional<SheetFile> sheet_;
  Marks marks_;
  History history_;
  std::string stored_history_;        ///< The file's text as last read or written. `history_` may be ahead of it.
  bool has_unwritten_moves_ = false;  ///< The sheet on disk still has old paths.
};

}  // namespace svmtool
