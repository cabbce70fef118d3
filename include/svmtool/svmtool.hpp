#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "svmtool/error.hpp"

// The short way to train and classify, which needs only C++17. It prints nothing, and reports failure by throwing
// svmtool::Error. The other headers of this folder do all that the commands do, and need C++20.
namespace svmtool {

/// An image file, or pixels as OpenCV lays them out: grey, BGR or BGRA; 8-bit, 16-bit or float.
using ImageSource = std::variant<std::filesystem::path, cv::Mat>;

struct LabelledImage {
  ImageSource image;
  std::string label;
  std::string group{};  ///< Images of one group, such as a patient, stay in one fold of the search. Empty for none.
};

/// The choices of `svmtool train` that matter most, with the same defaults.
struct ClassifierOptions {
  std::string features = "rgb";  ///< Descriptors joined by '+', or "auto", "deep", "tuned" or "rich".
  std::string kernels = "log";   ///< Names joined by commas, or "all". The best is kept.
  std::vector<double> costs{};   ///< The values of C to search. Empty for the default grid.
  bool balanced = false;         ///< Rare classes matter as much as common ones.
  std::uint64_t seed = 0;
  std::optional<std::size_t> memory{};  ///< In bytes. By default, half of the machine's or the container's.
  /// Receives what the command line would warn of, such as a solver that did not converge.
  std::function<void(const std::string&)> on_warning{};
};

struct Classification {
  std::string label;
  /// The probability that the label is right, if the image belongs to a class that the model knows.
  std::optional<double> confidence;
  /// How far the image lies from the training images of that class. Ordinary images score about 1.
  /// From a good-parts model this is its score, whose threshold is 1.
  std::optional<double> novelty;
};

class Model;

/// A trained model. It never changes, so copies are cheap and any number of threads may use one at once.
class SVMTOOL_API Classifier {
 public:
  /// Reads a file written by `save` or by `svmtool train`. A regression or a multi-label model is an error.
  [[nodiscard]] static Classifier load(const std::filesystem::path& path);

  /// Searches for the best parameters, and trains on all of `images`, on all cores. An unreadable image is an error.
  [[nodiscard]] static Classifier train(const std::vector<LabelledImage>& images,
                                        const ClassifierOptions& options = {});

  /// Replaces the file at `path` only when the new one is complete.
  void save(const std::filesystem::path& path) const;

  /// Sorted by name.
  [[nodiscard]] const std::vector<std::string>& classes() const;

  /// Answers as `svmtool predict` does. Confidence and novelty are unset if the model holds no means to estimate them.
  [[nodiscard]] Classification classify(const ImageSource& image) const;

 private:
  explicit Classifier(const Model& model);

  std::shared_ptr<const Model> model_;
};

}  // namespace svmtool
