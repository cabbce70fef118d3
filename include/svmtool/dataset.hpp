#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "svmtool/error.hpp"
#include "svmtool/image.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/resources.hpp"

// A Dataset says which images there are, and what is known of each. It holds no pixels of its own and no features, so
// listing a million files is cheap. Make one with `read_dataset`, or fill one yourself.
namespace svmtool {

/// What is to be learned of a sample: nothing, its class, its several classes, or a number.
using Target = std::variant<std::monostate, std::string, std::vector<std::string>, double>;

/// The kinds of Target: one class, a number, or a set of any number of labels.
enum class TargetKind { Class, Number, Set };

/// A position in a sorted list of class names.
using ClassId = std::uint32_t;

/// A reference to an image, or to a part of one; or a row of a table.
struct SVMTOOL_API Sample {
  std::string path{};  ///< Empty for a row of a table that names no files.
  Target target{};
  std::string group{};  ///< Samples of one group stay in one fold. Empty for none.

  /// Grey, BGR or BGRA; 8-bit, 16-bit or float. If set, they take the place of the file, and `path` is only a name.
  std::optional<cv::Mat> pixels{};
  std::size_t frame = 0;             ///< The page of a TIFF file, or the frame of a video, from 0.
  std::optional<cv::Rect> region{};  ///< In the pixels of the upright, full-sized frame. Unset for all of it.

  std::size_t row = 0;        ///< The sample's position in a table, from 1.
  std::uint64_t content = 0;  ///< A hash of the pixels or of the row's values; 0 until they are read.

  /// The labelled pixel, if `region` is the tile around one.
  std::optional<cv::Point> point{};
  /// The fingerprint is set when the image is read, unless the sample is a tile around a labelled pixel.
  std::optional<Fingerprint> fingerprint{};
  /// If set, the sample is related only to its group and to identical samples, however others look or are named.
  bool independent = false;
  /// The bytes of an image file, in the place of the file, like `pixels`.
  std::shared_ptr<const std::string> encoded{};
  /// Set for a frame of a video, which has `pixels`: the seconds since the first frame.
  std::optional<double> time{};

  /// The sample's class. Empty if its target is of another kind.
  [[nodiscard]] const std::string& label() const;
  /// The sample's path, or else its row, followed by its frame and region if it has them.
  [[nodiscard]] std::string name() const;
};

/// A file that could not be used.
struct Skipped {
  std::string path;
  std::string reason;
  std::string advice{};  ///< What to do about the file. Feature files do not store this.
};

struct Dataset {
  std::vector<Sample> samples;
  std::vector<Skipped> skipped{};
};

/// Part `index` (from 1) of `count`.
struct SVMTOOL_API Shard {
  std::size_t index = 1;
  std::size_t count = 1;
  std::uint64_t listing = 0;  ///< A hash of the whole list that was divided.

  /// Throws a UsageError.
  void validate() const;
};

/// How groups of related samples are dealt into folds: see docs/related.md.
/// Stated groups and copies stay whole in every case.
enum class Split {
  Auto,  ///< Also finds families by their names. Ordered if neighbours in name order are alike, and else shuffled.
  Shuffled,
  Ordered,  ///< Each class is cut in natural name order, so that neighbouring shots stay together.
};

/// Data may come divided: into folders such as train and test, or by a column that holds those words.
enum class Part { Train, Validation, Test, All };

/// Marked regions of images, as docs/masks.md describes them. In a Dataset, a sample is then the tile around a
/// labelled pixel. pixels.hpp learns from all of those pixels, and has no use for `tile` and `per_class`.
struct RegionOptions {
  /// A label raster, a folder of those, a file of polygons or points, or COCO JSON. Empty for whole images.
  std::string masks{};
  std::optional<int> tile{};     ///< A tile's side. By default 1, or 32 for features that need more than a pixel.
  std::size_t per_class = 1000;  ///< The most samples of each class.
  std::string layer{};           ///< The layer to read, if a file of polygons has several.
  std::string background{};      ///< The class of all that is not marked. If empty, that is left out.
  bool dots = false;             ///< Each mark stands for one object at its centre, which is to be counted.
};

/// What is left empty is found from the data, as docs/data.md says.
struct ReadOptions {
  bool need_labels = true;  ///< If not, a folder is read at every depth, and its sub-folders name no classes.
  FeatureBudget memory{};
  std::string encoding{};     ///< iconv's name for the encoding of text without a byte-order mark. Empty for UTF-8.
  std::string labels_file{};  ///< The file with the labels of a .npy matrix.

  std::optional<Part> part{};     ///< The part to read. Data that lack it are an error.
  Part usual_part = Part::Train;  ///< The part to read if `part` is unset. Validation stands in for Test.
  /// The classes of a model. A lone sub-folder with such a name is that class, and does not just wrap the data.
  std::vector<std::string> classes{};

  std::string images{};     ///< Where a label sheet's images are, if not beside or below it.
  std::string worksheet{};  ///< The sheet to read, if a workbook has several.
  std::string path_column{};
  std::string label_column{};  ///< One column, or several columns of 0 and 1 joined by commas.
  std::string group_column{};  ///< "none" for no groups.
  std::vector<std::string> ignore_columns{};
  std::vector<std::string> keep_columns{};  ///< Columns that are features, although they look like ids or groups.
  /// A regular expression that finds a sample's group in its file's name: the first capture, or else the whole match.
  std::string group_pattern{};
  bool independent = false;  ///< Sets `Sample::independent` on every sample.

  /// Values that mean "no label": in a sheet's cells, or in a mask's pixels.
  std::vector<std::string> ignore_labels{};
  /// In columns that say whether each label applies: whether a blank cell says no, or leaves it unknown. If this is
  /// unset and the data leave it in doubt, reading stops and asks.
  std::optional<bool> blank_is_absent{};

  RegionOptions regions{};

  /// What the labels are read as. By default they are classes, or what a feature file holds.
  std::optional<TargetKind> targets{};
  std::string usual_label_column{};  ///< A model's label column, which is the default if a table has it.
  bool may_lack_columns = false;     ///< Whether to ignore the names of columns that the table lacks.
};

/// Lists a folder of classes, the images that a label sheet names, or the tiles that masks label. It tells the
/// observer what it has found.
SVMTOOL_API Dataset read_dataset(const std::string& path, const ReadOptions& options = {},
                                 Observer& observer = Observer::none());

}  // namespace svmtool
