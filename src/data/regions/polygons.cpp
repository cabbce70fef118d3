#include "data/regions/polygons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <memory>
#include <utility>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "data/regions/drawing.hpp"
#include "data/regions/mask_readers.hpp"
#include "geo/georeference.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

bool names_classes(const std::string& name) { return suggests_labels(name) || name == "classification"; }

/// The attribute that is `named`; or else the only one whose name suggests classes, or the only one that is not an id.
std::size_t choose_attribute(const std::vector<std::string>& names, const std::string& named) {
  const auto positions_where = [&](const auto& test) {
    Indices found = all_indices(names.size());
    std::erase_if(found, [&](std::size_t i) { return !test(names[i]); });
    return found;
  };
  const std::vector<Indices> choices =
      named.empty()
          ? std::vector{positions_where(names_classes), positions_where([](const std::string& name) {
                          return !suggests_ids(name) && lower_case(name) != "fid";
                        }),
                        all_indices(names.size())}
          : std::vector{
                positions_where([&](const std::string& name) { return name == named; }),
                positions_where([&](const std::string& name) { return lower_case(name) == lower_case(named); })};
  const auto choice = std::ranges::find_if(choices, [](const Indices& found) { return !found.empty(); });
  if (choice != choices.end() && choice->size() == 1) return choice->front();
  if (names.empty())
    throw Error("its shapes have no attributes", "give each its class; a shapefile has those in its .dbf");
  throw Error(
      named.empty() ? "it is not clear which attribute holds the classes" : "it has no attribute " + in_quotes(named),
      "choose with `label_column` among " + list_some(names));
}

std::string extent_text(std::span<const cv::Point2d> points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &cv::Point2d::x);
  const auto [bottom, top] = std::ranges::minmax(points, {}, &cv::Point2d::y);
  return fmt::format("x {:.7g} to {:.7g}, y {:.7g} to {:.7g}", left.x, right.x, bottom.y, top.y);
}

/// Whether `shape` names no other file than `image`.
bool may_lie_on(const Shape& shape, const std::filesystem::path& image) {
  const std::string name = shape.image.substr(shape.image.find_last_of("/\\") + 1);
  return name.empty() || name == image.filename() || name == image.stem();
}

}  // namespace

Shapes read_labelled_shapes(const std::string& path, const ReadOptions& options) {
  const auto choose = [&](const std::vector<std::string>& names) {
    ChosenAttributes chosen;
    if (!options.regions.dots || !options.label_column.empty() || std::ranges::any_of(names, names_classes))
      chosen.label = choose_attribute(names, options.label_column);
    const std::size_t image = std::ranges::find_if(names, suggests_images) - names.begin();
    if (image < names.size() && image != chosen.label) chosen.image = image;
    return chosen;
  };
  return naming_file(
      path, [&] { return read_shapes(path, options.regions.layer, choose, options.encoding, options.memory.bytes); });
}

std::set<StackPlane> Projector::planes_of(const std::string& image) const {
  std::set<StackPlane> planes{StackPlane()};
  const std::filesystem::path file = image;
  for (const Shape& shape : all_.shapes) {
    if (shape.plane != StackPlane() && may_lie_on(shape, file)) planes.insert(shape.plane);
  }
  // A first plane without shapes has not been looked at, and must not become background.
  const auto is_first = [](const Shape& shape) { return shape.plane == StackPlane(); };
  if (planes.size() > 1 && std::ranges::none_of(all_.shapes, is_first)) planes.erase(StackPlane());
  return planes;
}

Marking Projector::marking_of(const std::string& image, cv::Size size, StackPlane plane) {
  const std::optional<Georeference> found = naming_file(image, [&] { return find_georeference(image); });
  // Over an image without a georeference, shapes are in pixels. QGIS draws such an image below its x axis.
  const bool is_flipped = std::ranges::max(all_.vertices, {}, &cv::Point2d::y).y < 0.5;
  const Georeference place = found.value_or(Georeference{{0, 1, 0, 0, 0, is_flipped ? -1.0 : 1.0}});
  if (ground_.empty() || place.projection != projection_) {
    ground_ = all_.vertices;
    projection_ = place.projection;
    naming_file(path_, [&] { reproject(ground_, all_.projection, projection_); });
  }
  const std::array corners{place.to_ground({0, 0}), place.to_ground(cv::Point(size.width, size.height))};
  miss_ =
      fmt::format("{} spans {}{}, and they span {}{}", printable(image), extent_text(corners),
                  found ? "" : " in pixels, having no place on Earth",
                  std::isfinite(ground_[0].x) ? extent_text(ground_)
                                              : extent_text(all_.vertices) + ", which their projection does not allow",
                  found && all_.projection.empty() ? ", in no named projection" : "");
  if (!found) placeless_.insert(image);
  const std::filesystem::path file = image;
  // A shape in pixels belongs to one image, but a shape on the ground belongs to all.
  const auto belongs = [&](const Shape& shape) { return shape.plane == plane && (found || may_lie_on(shape, file)); };
  const auto pixel_of = [&](std::size_t vertex) { return place.to_pixel(ground_[vertex]); };
  return naming_file(path_, [&] { return draw_shapes(all_, size, options_, {belongs, pixel_of, &has_drawn_}); });
}

void Projector::warn(Observer& observer) const {
  if (const std::size_t outside = std::ranges::count(has_drawn_, false); outside > 0) {
    observer.warning({fmt::format("{}: {} of {} cover no pixel's centre in the pictures", printable(path_), outside,
                                  count_of(has_drawn_.size(), "shape"))});
  }
  if (placeless_.size() > 1 && all_.shapes.front().image.empty()) {
    if (options_.regions.dots) {
      throw Error(fmt::format("{}: its dots do not say on which of the {} pictures they lie", printable(path_),
                              placeless_.size()),
                  "add a column or an attribute \"path\" with each picture's file name");
    }
    observer.warning(
        {fmt::format("{}: its shapes were laid over each of {} pictures that have no place on Earth; if they belong "
                     "to one each, name that in an attribute \"image\"",
                     printable(path_), placeless_.size())});
  }
}

Error Projector::missed() const {
  return Error(fmt::format("{}: its shapes cover no pixel of the image: {}", printable(path_), miss_),
               "check that both files are of one place, and name their projections rightly");
}

Masks read_polygons(const ReadOptions& options, Account& account) {
  const std::string& path = options.regions.masks;
  Shapes shapes = read_labelled_shapes(path, options);
  if (shapes.shapes.empty()) {
    throw Error(printable(path) + ": it has no shape" +
                (shapes.attribute.empty()
                     ? ""
                     : " with both readable coordinates and a value for " + in_quotes(shapes.attribute)));
  }
  account.add(count_of(shapes.shapes.size(), "shape") +
              (shapes.attribute.empty() ? "" : ", labelled by " + in_quotes(shapes.attribute)));
  if (shapes.unlabelled > 0) {
    account.observer().warning({fmt::format("{}: left out {} without a class or a place", printable(path),
                                            count_of(shapes.unlabelled, "shape"))});
  }
  const auto projector = std::make_shared<Projector>(path, std::move(shapes), options);
  return {.covers = [](const std::string& /*image*/) { return true; },
          .marking_of = [projector](const std::string& image, cv::Size size,
                                    StackPlane plane) { return projector->marking_of(image, size, plane); },
          .missed = [projector] { return projector->missed(); },
          .is_shared = true,
          .conclude = [projector, &account] { projector->warn(account.observer()); },
          .planes_of = [projector](const std::string& image) { return projector->planes_of(image); }};
}

}  // namespace svmtool
