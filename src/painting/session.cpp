#include <fmt/format.h>

#include <deque>
#include <filesystem>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "data/regions/class_names.hpp"
#include "image/class_colours.hpp"
#include "image/encode.hpp"
#include "image/scene.hpp"
#include "painting/live_model.hpp"
#include "painting/mask_folder.hpp"
#include "svmtool/painting.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kMaxUndone = 200;
constexpr std::size_t kLongestClassName = 100;
constexpr double kWidestBrush = 1000;

PaintingOptions with_masks_folder(PaintingOptions options) {
  RegionOptions& regions = options.loading.regions;
  if (regions.masks.empty()) {
    std::filesystem::path folder = (std::filesystem::path(options.folder) / "").lexically_normal().parent_path();
    if (folder.empty() || folder.filename() == "." || folder.filename() == "..")
      folder = std::filesystem::weakly_canonical(std::filesystem::absolute(options.folder));
    regions.masks = folder.string() + (regions.dots ? "-dots" : "-masks");
  }
  return options;
}

void validate(const Stroke& stroke) {
  const auto is_near = [](const cv::Point2d& point) { return std::abs(point.x) < 1e6 && std::abs(point.y) < 1e6; };
  if (stroke.points.empty() || !std::ranges::all_of(stroke.points, is_near) ||
      !(stroke.radius > 0 && stroke.radius <= kWidestBrush))
    throw UsageError(fmt::format("a stroke needs points, and a radius of at most {}", kWidestBrush));
}

void draw_stroke(const Stroke& stroke, bool is_dot, Mask& mask) {
  const auto pixel = [](const cv::Point2d& point) { return cv::Point(cvFloor(point.x), cvFloor(point.y)); };
  cv::Point last = pixel(stroke.points.front());
  if (is_dot) {
    if (!cv::Rect({}, mask.size()).contains(last)) return;
    cv::circle(mask, last, 2, 0, cv::FILLED);  // Dots that touch would be read as one.
    mask(last) = static_cast<std::uint8_t>(stroke.value);
    return;
  }
  for (const cv::Point2d& point : stroke.points)
    cv::line(mask, std::exchange(last, pixel(point)), pixel(point), stroke.value,
             std::max(1, cvRound(2 * stroke.radius) - 1));
}

/// One change of a mask's file.
struct MaskEdit {
  std::size_t image = 0;
  std::string before;
  std::string after;
};

}  // namespace

struct PaintingSession::State {
  State(PaintingOptions given, Observer& watcher)
      : options(with_masks_folder(std::move(given))),
        files(list_painted_files(options.folder, folder(), watcher)),
        model(options.loading) {}

  PaintingOptions options;
  PaintedFiles files;

  mutable std::mutex editing;  ///< Guards what follows, up to `learning`.
  ClassNames names;
  std::map<std::size_t, MarkedImage> marked;  ///< By image. The labels are the masks' values.
  std::deque<MaskEdit> done;
  std::deque<MaskEdit> undone;
  std::size_t revision = 1;

  std::mutex learning;  ///< Guards the rest, so that strokes never wait for the model.
  LiveModel model;
  std::size_t learned_revision = 0;

  [[nodiscard]] const std::string& folder() const { return options.loading.regions.masks; }
  [[nodiscard]] bool has_dots() const { return options.loading.regions.dots; }
  [[nodiscard]] const Sample& image_at(std::size_t image) const {
    if (image >= files.images.size()) throw UsageError("there is no such image");
    return files.images[image];
  }
  [[nodiscard]] std::unique_ptr<Scene> open(std::size_t image) const {
    const std::string& path = image_at(image).path;
    return naming_file(path, [&] {
      auto scene = std::make_unique<Scene>(
          path, DecodeOptions{.max_pixels = kMaxPaintedPixels, .pages = Pages::Declared, .keep = Keep::Bands});
      if (cv::Size2d(scene->size()).area() <= kMaxPaintedPixels) return scene;
      throw Error(fmt::format("the limit for painting is {} pixels", kMaxPaintedPixels),
                  "paint a part of it, and map the whole");
    });
  }
  [[nodiscard]] Mask mask_of(std::size_t image, std::string_view bytes, cv::Size size) const {
    return naming_file(files.masks[image], [&] { return decode_mask(bytes, size); });
  }

  /// A value that the masks have and the list of names lacks is a class too.
  void note_marks(std::size_t image, const Mask& mask) {
    MarkedImage marks = marks_of(files.images[image], mask, has_dots());
    const auto note = [&](const auto& all) {
      for (const auto& mark : all) names.try_emplace(static_cast<int>(mark.label), std::to_string(mark.label));
    };
    has_dots() ? note(marks.dots) : note(marks.runs);
    marked.erase(image);
    if (!marks.runs.empty()) marked.emplace(image, std::move(marks));
    ++revision;
  }

  /// Reverts the last edit of `from`, and adds its inverse to `to`. Returns the image that changed.
  std::size_t reverse(std::deque<MaskEdit>& from, std::deque<MaskEdit>& to) {
    const std::scoped_lock lock(editing);
    if (from.empty()) throw UsageError("there is nothing to take back");
    MaskEdit edit = from.back();
    const std::string& path = files.masks[edit.image];
    if (read_mask_file(path) != edit.after) {
      from.clear();
      throw UsageError(printable(path) + " was changed by another program, so that step cannot be taken back");
    }
    write_mask_file(path, edit.before);
    note_marks(edit.image, mask_of(edit.image, edit.before, {}));
    std::swap(edit.before, edit.after);
    from.pop_back();
    return to.emplace_back(std::move(edit)).image;
  }

  /// All marks, with their classes in the order of `names`.
  [[nodiscard]] MarkedImages all_marks() const {
    MarkedImages data{.are_dots = has_dots()};
    std::map<ClassId, ClassId> labels;
    for (const auto& [value, name] : names) {
      labels.emplace(value, labels.size());
      data.classes.names.push_back(name);
      data.classes.values.push_back(static_cast<std::uint16_t>(value));
    }
    const auto relabel = [&](auto& all) {
      for (auto& mark : all) mark.label = labels.at(mark.label);
    };
    for (const auto& entry : marked) {
      MarkedImage& image = data.images.emplace_back(entry.second);
      image.family = entry.first;
      has_dots() ? relabel(image.dots) : relabel(image.runs);
    }
    return data;
  }

  /// An RGBA colour for each class, in the order of `names`.
  [[nodiscard]] std::vector<cv::Vec4b> palette() const {
    std::vector<cv::Vec4b> colours;
    for (const auto& [value, name] : names) {
      const cv::Vec3b rgb = class_colour(name, colours.size());
      colours.emplace_back(rgb[0], rgb[1], rgb[2], 255);
    }
    return colours;
  }
};

PaintingSession::PaintingSession(PaintingOptions options, Observer& observer)
    : state_(std::make_shared<State>(std::move(options), observer)) {
  State& state = *state_;
  prepare_output_folder(state.folder());
  state.names = read_class_names(state.folder(), state.options.loading.encoding);
  if (!state.names.empty() && (state.names.begin()->first < 1 || state.names.rbegin()->first > UINT8_MAX))
    throw Error(printable(state.folder()) + ": its classes.csv has values that cannot be painted",
                "those are from 1 to 255");
  Progress progress(observer, "reading masks", state.files.masks.size());
  for (std::size_t i = 0; i < state.files.masks.size(); ++i) {
    state.note_marks(i, state.mask_of(i, read_mask_file(state.files.masks[i]), {}));
    progress.advance();
  }
  if (state.names.size() > kMaxPixelClasses)
    throw Error(fmt::format("{}: the masks have over {} values", printable(state.folder()), kMaxPixelClasses));
}

const PaintingOptions& PaintingSession::options() const { return state_->options; }

PaintingStatus PaintingSession::status() const {
  const State& state = *state_;
  const std::scoped_lock lock(state.editing);
  PaintingStatus status{.can_undo = !state.done.empty(), .can_redo = !state.undone.empty()};
  const Indices totals = state.all_marks().totals();
  const std::vector<cv::Vec4b> palette = state.palette();
  for (const auto& [value, name] : state.names) {
    const std::size_t c = status.classes.size();
    status.classes.push_back({value, name, {palette[c][0], palette[c][1], palette[c][2]}, totals[c]});
  }
  for (const Sample& image : state.files.images) {
    const bool is_marked = state.marked.contains(status.images.size());
    status.images.push_back({std::filesystem::path(image.path).lexically_relative(state.options.folder), is_marked});
  }
  return status;
}

int PaintingSession::name_class(const std::string& name, std::optional<int> value) {
  State& state = *state_;
  if (name.empty() || name != trim(name) || printable(name) != name || character_count(name) > kLongestClassName)
    throw UsageError(fmt::format("a class's name is one line of at most {} characters", kLongestClassName));
  const std::scoped_lock lock(state.editing);
  ClassNames names = read_class_names(state.folder(), state.options.loading.encoding);
  names.insert(state.names.begin(), state.names.end());
  if (value && !names.contains(*value)) throw UsageError("there is no such class");
  if (!value && names.size() >= kMaxPixelClasses)
    throw UsageError(fmt::format("the limit is {} classes", kMaxPixelClasses));
  for (int unused = 1; !value; ++unused) {
    if (!names.contains(unused)) value = unused;
  }
  for (const auto& [other, taken] : names) {
    if (other != *value && lower_case(taken) == lower_case(name))
      throw UsageError("there is a class " + in_quotes(taken) + " already");
  }
  names[*value] = name;
  write_class_names(state.folder(), names, state.options.loading.encoding);
  state.names = std::move(names);
  ++state.revision;
  return *value;
}

void PaintingSession::paint(const Stroke& stroke) {
  State& state = *state_;
  validate(stroke);
  const cv::Size size = state.open(stroke.image)->size();
  const std::scoped_lock lock(state.editing);
  if (stroke.value != 0 && !state.names.contains(stroke.value)) throw UsageError("there is no such class");
  // The file is read again for every stroke, so nothing that another program has painted is lost.
  MaskEdit edit{stroke.image, read_mask_file(state.files.masks[stroke.image])};
  Mask mask = state.mask_of(stroke.image, edit.before, size);
  draw_stroke(stroke, state.has_dots() && stroke.value != 0, mask);
  edit.after = encode_mask(mask, edit.before);
  if (edit.after == edit.before) return;
  write_mask_file(state.files.masks[stroke.image], edit.after);
  state.note_marks(stroke.image, mask);
  state.undone.clear();
  state.done.push_back(std::move(edit));
  if (state.done.size() > kMaxUndone) state.done.pop_front();
}

std::size_t PaintingSession::undo() { return state_->reverse(state_->done, state_->undone); }

std::size_t PaintingSession::redo() { return state_->reverse(state_->undone, state_->done); }

std::string PaintingSession::picture(std::size_t image) const {
  const std::unique_ptr<Scene> scene = state_->open(image);
  return naming_file(state_->image_at(image).path, [&] {
    const Raster raster = scene->read({{}, scene->size()});
    const Channels plain = Channels::like(raster);
    return encode_png(
        (plain.is_colour ? plain : Channels::fit({&raster, 1}, state_->options.loading.features.rgb_bands))
            .picture(raster));
  });
}

std::string PaintingSession::marks(std::size_t image) const {
  const State& state = *state_;
  const cv::Size size = state.open(image)->size();
  const std::scoped_lock lock(state.editing);
  Mask mask = state.mask_of(image, read_mask_file(state.files.masks[image]), size);
  if (state.has_dots()) cv::dilate(mask, mask, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
  std::vector<cv::Vec4b> by_value(UINT8_MAX + 1);
  const std::vector<cv::Vec4b> palette = state.palette();
  std::size_t c = 0;
  for (const auto& entry : state.names) by_value.at(entry.first) = palette[c++];
  return encode_png(mask, by_value);
}

std::shared_ptr<const PaintingGuess> PaintingSession::guess(std::size_t image) {
  State& state = *state_;
  const Sample& sample = state.image_at(image);
  const std::scoped_lock lock(state.learning);
  std::unique_lock marks(state.editing);
  if (const std::size_t revision = state.revision; revision != state.learned_revision) {
    const MarkedImages data = state.all_marks();
    const std::vector<cv::Vec4b> palette = state.palette();
    marks.unlock();
    state.model.learn(data, palette);
    state.learned_revision = revision;
  } else {
    marks.unlock();
  }
  return state.model.guess(sample);
}

}  // namespace svmtool
