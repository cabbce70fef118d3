#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/report.hpp"

// From a folder without labels to a classifier, by asking for just the labels that matter. The labels live in a sheet,
// `path,label`, which is DATA like any other. `suggest` chooses once; a LabellingSession goes on choosing while labels
// come in. docs/labelling.md has the method and the limits.
namespace svmtool {

/// Whether `path` is a folder of images that has no class folders, or a single small one. Read such a folder without
/// `ReadOptions::need_labels`.
SVMTOOL_API bool is_unlabelled_folder(const std::string& path, const ReadOptions& options = {});

struct SVMTOOL_API LabellingOptions {
  std::string folder;   ///< Its images may lie at any depth.
  std::string sheet{};  ///< The CSV file of labels, which need not exist. Empty for labels.csv in the folder.
  std::string model{};  ///< Where a session saves its model. Empty for the sheet's name, ending in .model.
  /// The features, which are `deep` if no set is named; the memory; and how the sheet is read.
  LoadOptions loading{};
  std::uint64_t seed = 0;

  [[nodiscard]] std::string sheet_path() const;
  [[nodiscard]] std::string model_path() const;
  /// Where a session saves the labels of the whole folder: the sheet's name, ending in .all.csv.
  [[nodiscard]] std::string whole_sheet_path() const;
};

/// Why an image is worth labelling.
enum class Reason {
  Typical,    ///< It stands for a group of look-alikes that has no label yet.
  Uncertain,  ///< The model is torn between classes.
  Random,     ///< It was drawn at random, to measure the error.
  Unusual,    ///< There is no model yet, and it may be of another class.
};

/// "typical", "uncertain", "random" or "unusual".
SVMTOOL_API const char* reason_name(Reason reason);

struct Guess {
  std::string label;
  double confidence = 0;
};

/// How often the model is wrong on an image of the folder that it has not learned from. It is measured on randomly
/// drawn images alone: the chosen ones are the hard ones.
struct ErrorEstimate {
  static constexpr std::size_t kLeastChecked = 10;  ///< With fewer, the interval says nothing.

  std::size_t checked = 0;
  std::size_t wrong = 0;
  double low = 0;  ///< The ends of the 95 % interval.
  double high = 1;
  /// Random images that were skipped. They may be hard, so `high` counts them as wrong.
  std::size_t skipped = 0;

  [[nodiscard]] bool is_known() const { return checked >= kLeastChecked; }
};

/// An image's number, for as long as its session lasts.
using ImageId = std::size_t;

/// What is known of one image.
struct ImageCard {
  ImageId id = 0;
  std::string name;     ///< Its path inside the folder.
  std::string label{};  ///< Empty if it has none.
  bool skipped = false;
  bool usable = true;              ///< False if it was removed, or cannot be read.
  std::optional<Guess> guess{};    ///< Set once there are two classes, by a model that has not seen the image.
  std::optional<Reason> reason{};  ///< Set if the image is being suggested.
  bool confirmed = false;          ///< Its label was suspected, and kept.
};

struct Suggestions {
  std::string folder;
  std::vector<ImageCard> cards;
  std::size_t readable = 0;  ///< How many images of the folder can be read.
  std::size_t labelled = 0;
  ErrorEstimate estimate{};
};

/// The `count` unlabelled images most worth labelling next, or all that are left. It writes no file.
SVMTOOL_API Suggestions suggest(const LabellingOptions& options, std::size_t count,
                                Observer& observer = Observer::none());

/// Table, Csv, or Json for one object a line.
SVMTOOL_API std::string report(const Suggestions& suggestions, Format format);

/// "200 of 4500 pictures labelled; about 4 % ...": how far the work has come, in one line.
SVMTOOL_API std::string report(const Suggestions& suggestions);

struct LookAlikes {
  std::size_t size = 0;            ///< The number of images in the whole group.
  std::vector<ImageCard> typical;  ///< The images nearest to the group's centre.
};

struct ClassProgress {
  std::string name;
  std::size_t labelled = 0;
  std::size_t guessed = 0;  ///< The unlabelled images that the model puts in it.
  std::size_t missed = 0;   ///< The images with this label that a held-out model puts in another class.
};

struct SavedLabelling {
  std::size_t by_person = 0;
  std::size_t by_model = 0;
  std::vector<std::string> left_out{};  ///< Classes of a single image, which no model can learn.
  std::string edited_sheet{};  ///< Where the last sheet of the whole folder was moved, if someone had edited it.
};

struct LabellingStatus {
  std::uint64_t revision = 0;  ///< It grows whenever a card may have changed.
  std::size_t images = 0;
  std::size_t measured = 0;  ///< The images whose features are computed.
  std::size_t labelled = 0;
  std::size_t skipped = 0;
  std::size_t groups = 0;              ///< The groups of look-alikes that have no label yet.
  std::size_t suspects = 0;            ///< Labels that are likely mistakes.
  std::size_t vanished = 0;            ///< Labels that another program has removed from the sheet, or reverted.
  std::vector<ClassProgress> classes;  ///< In the order in which they were made.
  bool learning = false;               ///< The guesses do not reflect the latest labels yet.
  ErrorEstimate estimate{};
  std::vector<Warning> warnings;
  std::optional<Error> failure;  ///< Why the sheet cannot be read now, or why there are no guesses.

  bool saving = false;
  std::optional<SavedLabelling> saved;  ///< Set if the last `save` succeeded.
  std::optional<Error> save_failure;
};

/// A folder that is being labelled. Features are computed and models trained on threads of its own, so no member waits
/// for those. It follows changes to the folder and to the sheet, and a label follows its image to a new name.
/// Safe to use from several threads.
class SVMTOOL_API LabellingSession {
 public:
  /// Names a change, so that it can be undone.
  using Edit = std::size_t;
  struct Answer {
    ImageId image = 0;
    std::string label;  ///< A new class is made if need be. Empty to take the label away.
  };

  /// Throws if the folder, the sheet or the network cannot be had. `observer` must outlive the session.
  explicit LabellingSession(const LabellingOptions& options, Observer& observer = Observer::none());
  /// Lets a `save` that is under way finish first.
  ~LabellingSession();
  LabellingSession(const LabellingSession&) = delete;
  LabellingSession& operator=(const LabellingSession&) = delete;

  [[nodiscard]] LabellingStatus status();

  /// Every member that takes an ImageId throws a UsageError on an unknown one. An image that has changed has a new id.
  [[nodiscard]] std::vector<ImageCard> cards(std::span<const ImageId> images);
  /// The images to label next, as `suggest` chooses them. Until the first features are computed, they are random.
  [[nodiscard]] std::vector<ImageCard> next(std::size_t count);
  /// The random images that would narrow the error's interval.
  [[nodiscard]] std::vector<ImageCard> next_random(std::size_t count);
  /// The groups that have no label yet, largest first, with `count` images of each.
  [[nodiscard]] std::vector<LookAlikes> groups(std::size_t count);
  /// The images most like `image`, the nearest first.
  [[nodiscard]] std::vector<ImageCard> look_alikes(ImageId image, std::size_t count);
  /// The images that have the label `name`, or else those that are `guessed` to be so. The most doubtful come first.
  [[nodiscard]] std::vector<ImageCard> members(const std::string& name, bool guessed, std::size_t count);
  /// Labels that the model contradicts, the least probable first.
  [[nodiscard]] std::vector<ImageCard> suspects(std::size_t count);
  [[nodiscard]] std::vector<ImageCard> skipped(std::size_t count);
  /// A JPEG file of the image, reduced to at most `side` pixels a side.
  [[nodiscard]] std::string jpeg(ImageId image, int side);

  /// Every edit below is on disk when its call returns. If it throws, the labels are as they were.
  Edit label(std::span<const Answer> answers);
  /// Skipped images are not suggested again.
  Edit skip(std::span<const ImageId> images);
  /// Says that the images' labels are right, so that they are not suspected again.
  Edit confirm(std::span<const ImageId> images);
  Edit add_class(const std::string& name);
  /// Merges the two if `to` exists. If `to` is empty, the class goes, and its images lose their label.
  Edit rename_class(const std::string& from, const std::string& to);
  /// Puts back the labels that have `vanished`, or else accepts that they have.
  Edit settle_vanished(bool restore);
  /// Reverts the parts of `edit` that have not been changed again since, and throws a UsageError if there are none.
  /// To redo, undo the edit that this call returns.
  Edit undo(Edit edit);

  /// Starts to train a model as `train` does, and to write it and the sheet of the whole folder. See `status`.
  void save();
  /// Returns once no `save` is under way. `status` then says how the last one ended.
  void wait_until_saved();

  /// Defined inside the library.
  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace svmtool
