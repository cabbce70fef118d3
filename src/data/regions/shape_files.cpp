// A file of shapes for each image, as labelme, QuPath and Fiji save them. Only the one in hand is kept in memory.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <system_error>
#include <utility>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "data/regions/drawing.hpp"
#include "data/regions/json_shapes.hpp"
#include "data/regions/mask_readers.hpp"
#include "data/regions/pairing.hpp"
#include "data/regions/polygons.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

std::vector<Sample> list_shape_files(const std::string& folder, bool with_tables) {
  std::vector<Sample> files;
  std::error_code error;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
       entry != end; entry.increment(error)) {
    if (++entries > kMaxFolderEntries)
      throw Error(fmt::format("{}: it has over {} entries", printable(folder), kMaxFolderEntries));
    const std::string ending = extension_of(entry->path());
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (ending == ".json" || ending == ".geojson" || (with_tables && ending == ".csv")) {
      files.push_back({entry->path()});
    }
  }
  std::ranges::sort(files, {}, &Sample::path);
  return files;
}

/// Pairs a single labelme file with the only image, or with the image of its name, or else with its "imagePath".
std::map<std::string, std::string> pair_lone_file(std::span<const Sample> images, const std::string& path,
                                                  const nlohmann::json& document) {
  if (images.size() == 1) return {{images[0].path, path}};
  std::map<std::string, std::string> pairs = pair_by_name(images, std::vector{Sample{path}});
  if (!pairs.empty() || !document.contains("imagePath") || !document.at("imagePath").is_string()) return pairs;
  std::string named = document.at("imagePath").get<std::string>();
  std::ranges::replace(named, '\\', '/');
  pairs = pair_by_name(images, std::vector{Sample{named}});
  for (auto& pair : pairs) pair.second = path;
  return pairs;
}

class ShapeFiles {
 public:
  ShapeFiles(std::map<std::string, std::string> files, const ReadOptions& options)
      : files_(std::move(files)), options_(options) {}

  [[nodiscard]] bool covers(const std::string& image) const { return files_.contains(image); }

  std::set<StackPlane> planes_of(const std::string& image) {
    open(image);
    return projector_ ? projector_->planes_of(image) : std::set{StackPlane()};
  }

  Marking marking_of(const std::string& image, cv::Size size, StackPlane plane) {
    open(image);
    if (projector_) return projector_->marking_of(image, size, plane);
    if (!labelme_) return {};
    const nlohmann::json& document = *labelme_;
    const cv::Size declared =
        reading_json(path_, "labelme", [&] { return declared_size(document, "imageWidth", "imageHeight", size); });
    require_same_size(path_, declared, image, size);
    return reading_json(path_, "labelme", [&] {
      const Shapes shapes = labelme_shapes(document, options_.memory.bytes);
      unlabelled_ += shapes.unlabelled;
      return draw_shapes(shapes, size, options_);
    });
  }

  void tell(Account& account) const {
    if (!attribute_.empty()) account.add("shapes labelled by " + in_quotes(attribute_));
    if (unlabelled_ == 0) return;
    account.observer().warning({fmt::format("{}: left out {} without a class or a place",
                                            printable(options_.regions.masks), count_of(unlabelled_, "shape"))});
  }

 private:
  void open(const std::string& image) {
    const std::string& path = files_.at(image);
    if (path == path_) return;
    path_.clear();
    projector_.reset();
    labelme_ = json_with("shapes", path, options_);
    if (!labelme_) open_with_gdal(path);
    path_ = path;
  }

  void open_with_gdal(const std::string& path) {
    Shapes shapes = read_labelled_shapes(path, options_);
    unlabelled_ += shapes.unlabelled;
    if (shapes.shapes.empty()) return;
    if (!attribute_.empty() && shapes.attribute != attribute_) {
      throw Error(fmt::format("{}: its classes would come from {}, but those of other files from {}", printable(path),
                              in_quotes(shapes.attribute), in_quotes(attribute_)),
                  "choose with `label_column`, and move away the files whose shapes have no class");
    }
    attribute_ = shapes.attribute;
    projector_ = std::make_unique<Projector>(path, std::move(shapes), options_);
  }

  std::map<std::string, std::string> files_;  ///< By the image's path.
  const ReadOptions& options_;
  std::string path_;  ///< The open file. Unless it has no shapes, one of the next two members holds it.
  std::optional<nlohmann::json> labelme_;
  std::unique_ptr<Projector> projector_;
  std::string attribute_;
  std::size_t unlabelled_ = 0;
};

}  // namespace

std::optional<Masks> read_shape_files(std::span<const Sample> images, const ReadOptions& options, Account& account) {
  const std::string& path = options.regions.masks;
  std::map<std::string, std::string> pairs;
  if (fs::is_directory(path)) {
    pairs = pair_by_name(images, list_shape_files(path, options.regions.dots));
  } else if (const std::optional<nlohmann::json> document = json_with("shapes", path, options)) {
    pairs = pair_lone_file(images, path, *document);
  } else {
    return std::nullopt;
  }
  if (pairs.empty()) {
    throw Error(printable(path) + ": no mask in it is named as a picture is",
                "the mask of 007.tif may be 007.png, 007_mask.png, mask_007.tif, 007.json or 007.geojson; for shapes "
                "that mark several pictures, give their file and not its folder");
  }
  const auto files = std::make_shared<ShapeFiles>(std::move(pairs), options);
  return Masks{.covers = [files](const std::string& image) { return files->covers(image); },
               .marking_of = [files](const std::string& image, cv::Size size,
                                     StackPlane plane) { return files->marking_of(image, size, plane); },
               .missed = [path] { return Error(printable(path) + ": its shapes cover no pixel of the pictures"); },
               .conclude = [files, &account] { files->tell(account); },
               .planes_of = [files](const std::string& image) { return files->planes_of(image); }};
}

}  // namespace svmtool
