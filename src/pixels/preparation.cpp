#include "pixels/preparation.hpp"

#include <cmath>
#include <set>

#include "base/disjoint_sets.hpp"
#include "base/phrases.hpp"
#include "data/regions/regions.hpp"
#include "image/fingerprint.hpp"
#include "platform/files.hpp"
#include "related/seen.hpp"

namespace svmtool {
namespace {

std::vector<Sample> samples_of(const MarkedImages& data) {
  std::vector<Sample> samples(data.images.size());
  std::ranges::transform(data.images, samples.begin(), &MarkedImage::sample);
  return samples;
}

/// A large scene gets no fingerprint, and is recognised only by its file.
void add_fingerprints(MarkedImages& data, const LoadOptions& options, Observer& observer) {
  constexpr std::uint64_t kMaxPixels = 50'000'000;
  SampleReader reader({.max_pixels = kMaxPixels, .memory = options.memory.bytes, .memory_held = data.bytes()});
  Progress progress(observer, "checking images", data.images.size());
  parallel_for(data.images.size(), [&](std::size_t i) {
    Sample& sample = data.images[i].sample;
    try {
      sample.fingerprint = fingerprint_of(reader.read(sample).pixels);
    } catch (const Error&) {
      sample.fingerprint.reset();  // A real fault is reported when the image is read in earnest.
    }
    progress.advance();
  });
}

/// Small patches see finer detail, and give more to learn from. So they are sized to cover the marked squares with
/// about 8,000 patches, but stay between a half and all of the network's own patch size.
int cell_for(const MarkedImages& data, const NetworkShape& shape) {
  constexpr double kPatches = 8000;
  double pixels = 0;
  for (const MarkedImage& image : data.images) {
    for (const cv::Rect& area : marked_areas(image)) pixels += square_around(area, image.size).area();
  }
  const int patch = std::min(static_cast<int>(shape.patch), 32);
  return std::clamp(cvCeil(std::sqrt(pixels / kPatches)), (patch + 1) / 2, patch);
}

}  // namespace

MarkedImages load_marks(const std::vector<std::string>& paths, const LoadOptions& options, Observer& observer) {
  MarkedImages data = read_marked_images(paths, options, observer);
  report_skipped(data.skipped, options.strict, observer);
  protect_images(samples_of(data), options.outputs);
  add_fingerprints(data, options, observer);
  const std::vector<Sample> samples = samples_of(data);
  DisjointSets families(samples.size());
  const Indices related = find_related(samples).units;
  const Indices of_one_file =
      first_with_key(samples.size(), [&](std::size_t i) { return std::string_view(samples[i].path); });
  for (std::size_t i = 0; i < samples.size(); ++i) {
    families.join(i, related[i]);
    families.join(i, of_one_file[i]);
  }
  for (std::size_t i = 0; i < samples.size(); ++i) data.images[i].family = families.root(i);
  return data;
}

void require_learnable(const MarkedImages& data) {
  const Indices totals = data.totals();
  const std::size_t present = totals.size() - std::ranges::count(totals, 0);
  if (data.are_dots && present == 0) throw Error("there are no dots to learn from");
  if (!data.are_dots && present < 2)
    throw Error(kOneClassMarked,
                fmt::format("{}; if the marks are dots on objects, say `task` count", kBackgroundAdvice));
}

std::vector<bool> patch_choices(const FeatureOptions& asked) {
  std::vector<bool> choices;
  for (const FeatureSet& set : asked.sets) {
    if (!describes_pixels(set))
      throw UsageError(fmt::format("the features {} do not describe pixels", in_quotes(set.name)),
                       "use filters or deep");
    if (std::ranges::count(choices, set.has_network()) == 0) choices.push_back(set.has_network());
  }
  if (choices.empty()) choices.push_back(false);
  if (std::ranges::count(choices, true) == 0 && (asked.network || asked.precision))
    throw UsageError("the features filters use no network, so `network` and `precision` do not apply",
                     "use `features` deep");
  return choices;
}

PixelView choose_view(const MarkedImages& data, const LoadOptions& options, bool with_patches, Observer& observer) {
  constexpr std::size_t kProbes = 16;
  constexpr int kProbeSide = 128;
  const FeatureOptions& asked = options.features;
  PixelView view{{.decode = {.pages = Pages::Declared, .keep = Keep::Bands}}};
  if (with_patches) {
    NetworkSettings& network =
        view.settings.network.emplace(choose_network(asked.network.value_or(kDefaultNetwork), observer));
    network.side = PatchLayout::kWindow * static_cast<int>(network.shape.patch);
    view.cell = cell_for(data, network.shape);
  }
  view.settings = with_options(view.settings, asked);
  // A model of pixels sees every band, whichever of them are marked as colours.
  view.settings.decode.named_bands = {usual_named_bands(samples_of(data), view.settings.decode).names};

  DecodeOptions decode = view.settings.decode;
  decode.memory = options.memory.bytes;
  SampleReader reader(decode);
  std::vector<Window> windows = stratified_windows(data, 0);
  windows.resize(std::min(windows.size(), kProbes));
  std::ranges::stable_sort(windows, {}, &Window::image);
  std::vector<Raster> rasters;
  for (const Window& window : windows) {
    const MarkedImage& image = data.images[window.image];
    const cv::Rect square = square_around(window.area, image.size);
    naming_file(image.sample.name(), [&] {
      // A whole square of very many bands would take too much memory, so a smaller part is read.
      const bool is_wide = reader.read_window(image.sample, {0, 0, 1, 1}).layers.bands > 32;
      rasters.push_back(reader.read_window(
          image.sample, is_wide ? cv::Rect(window.area.tl(), cv::Size(kProbeSide, kProbeSide / 4)) & square : square));
      Channels::like(rasters.front()).require_like(rasters.back());
    });
  }
  view.channels = Channels::fit(rasters, asked.rgb_bands);
  return view;
}

ExtractorOptions reader_options(const LoadOptions& options, std::size_t held) {
  ExtractorOptions reading = options.features;
  reading.memory = {options.memory.bytes, options.memory.held + held};
  return reading;
}

PixelReader training_reader(const MarkedImages& data, const LoadOptions& options, bool with_patches,
                            Observer& observer) {
  constexpr std::size_t kCopiesOfMarks = 5;  // Folds within folds, and their parts.
  PixelView view = choose_view(data, options, with_patches, observer);
  const std::size_t outputs = data.classes.names.size();
  const std::size_t held = kCopiesOfMarks * data.bytes() + fitting_bytes(view, outputs);
  if (with_patches) view.transformer->get(view.settings.network.value(), options.features.network, observer);
  return {std::move(view), reader_options(options, held), outputs, /*remembers=*/true, observer};
}

SeenSamples remember_marks(const MarkedImages& data, std::span<const DrawnPixel> drawn) {
  constexpr std::size_t kMaxRegions = 100'000;
  SeenSamples record;
  for (const MarkedImage& image : data.images) {
    std::set<std::uint32_t> met;
    for (const MarkedRun& run : image.runs) {
      if (met.insert(run.region).second && (met.size() == 1 || record.content.size() < kMaxRegions))
        record.content.push_back(hash_point({run.first, run.y}, image.sample.content));
    }
  }
  for (const DrawnPixel& one : drawn)
    record.content.push_back(hash_point(one.pixel, data.images[one.image].sample.content));
  const std::vector<Sample> samples = samples_of(data);
  remember_samples(samples, all_indices(samples.size()), find_related(samples), record);
  return record;
}

MarkedImages without_seen(const MarkedImages& data, const SeenSamples& record) {
  const std::vector<bool> is_related = find_seen(record, samples_of(data), /*equal_are_copies=*/true);
  const auto is_known = [&](std::uint64_t hash) { return std::ranges::binary_search(record.content, hash); };
  // A training image may have other regions, which are a fair test of that scene.
  std::vector<std::set<std::uint32_t>> regions(data.images.size());
  parallel_for(regions.size(), [&](std::size_t i) {
    const MarkedImage& image = data.images[i];
    if (!is_known(image.sample.content)) return;
    for (const MarkedRun& run : image.runs) {
      for (int x = run.first; x < run.end && !regions[i].contains(run.region); ++x) {
        if (is_known(hash_point({x, run.y}, image.sample.content))) regions[i].insert(run.region);
      }
    }
  });
  return keep_runs(data, [&](std::size_t i, const MarkedRun& run) {
    return is_known(data.images[i].sample.content) ? !regions[i].contains(run.region) : !is_related[i];
  });
}

}  // namespace svmtool
