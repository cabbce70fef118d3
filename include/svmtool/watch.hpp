#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/prediction.hpp"

// Answering the images that a camera or another program puts into folders. docs/cameras.md has the rules.
namespace svmtool {

struct WatchOptions {
  std::vector<std::string> folders;  ///< Each is read at every depth.
  /// Folders that the answers are written into. They must lie outside the watched ones.
  std::vector<std::string> outputs{};
  /// The file that the lines of a `PredictionWriter` are appended to, or empty. The images that it names are not
  /// answered again, unless they have changed. A hidden file beside it keeps track of that.
  std::string earlier_answers{};
  /// Called to wait for about the given time between two looks at the folders. The watch ends when it returns false.
  std::function<bool(std::chrono::milliseconds)> wait{};
  PredictionStream::Options prediction{};
};

/// Answers each image once, when it is completely written. A file that gets other pixels is a new image.
SVMTOOL_API void watch_folders(const Model& model, const WatchOptions& options,
                               const PredictionStream::Receiver& receiver, Observer& observer = Observer::none());

}  // namespace svmtool
