#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/features.hpp"
#include "svmtool/observer.hpp"

// What is behind the page of `svmtool label --paint`: masks that are edited stroke by stroke, and a quick model that
// follows them. The masks on disk are the only copy, and `train_on_pixels` reads them like any others.
namespace svmtool {

struct PaintingOptions {
  std::string folder;
  /// `regions.masks` is the folder of the masks, and `regions.dots` says that they hold dots.
  LoadOptions loading{};
};

/// One move of the brush or of the eraser. In a session of dots, the brush sets a dot at its first point.
struct Stroke {
  std::size_t image = 0;
  int value = 0;      ///< The class's value in the masks. 0 erases.
  double radius = 1;  ///< In pixels.
  std::vector<cv::Point2d> points{};
};

struct PaintingStatus {
  struct Class {
    int value = 0;
    std::string name;
    std::array<int, 3> rgb{};
    std::uint64_t marked = 0;  ///< How many pixels or dots the class has in all masks.
  };
  struct Image {
    std::string name;
    bool is_marked = false;
  };

  std::vector<Class> classes;
  std::vector<Image> images;
  bool can_undo = false;
  bool can_redo = false;
};

/// What the quick model makes of an image. Both layers are PNG files of the image's size, with transparency.
struct PaintingGuess {
  std::string overlay;                ///< The classes' colours, or a ring around each object.
  std::string doubt;                  ///< Where the model is unsure.
  std::vector<std::uint64_t> totals;  ///< The pixels or objects of each of the status's classes.
};

/// Any thread may call its members. An edit is on the disk when its call returns.
class SVMTOOL_API PaintingSession {
 public:
  /// The folder of masks is by default FOLDER-masks or FOLDER-dots, beside the images' folder.
  explicit PaintingSession(PaintingOptions options, Observer& observer = Observer::none());

  [[nodiscard]] const PaintingOptions& options() const;
  [[nodiscard]] PaintingStatus status() const;

  /// Adds a class, or with a `value` renames one. Returns its value.
  int name_class(const std::string& name, std::optional<int> value = {});
  void paint(const Stroke& stroke);
  /// `undo` and `redo` return the image that they changed.
  std::size_t undo();
  std::size_t redo();

  /// PNG files: an image in colour, and its marks over transparency.
  [[nodiscard]] std::string picture(std::size_t image) const;
  [[nodiscard]] std::string marks(std::size_t image) const;
  /// Trains first if the marks have changed. Null until there are marks of two classes, or a few dots.
  [[nodiscard]] std::shared_ptr<const PaintingGuess> guess(std::size_t image);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// The shell command that trains a model on the session's masks.
SVMTOOL_API std::string training_command(const PaintingSession& session);

}  // namespace svmtool
