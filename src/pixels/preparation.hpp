#pragma once

#include <string>
#include <vector>

#include "pixels/task.hpp"

// From paths and options to marks that are ready to be learned or tested.
namespace svmtool {

/// Reads the marks, says what was skipped, and finds which images are related.
MarkedImages load_marks(const std::vector<std::string>& paths, const LoadOptions& options, Observer& observer);

/// Throws unless the marks have two classes, or some dots.
void require_learnable(const MarkedImages& data);

/// For each set of features that is asked for, whether it has the network's patches. Throws a UsageError on a set that
/// does not describe pixels.
std::vector<bool> patch_choices(const FeatureOptions& asked);

/// Fits the channels to a few marked windows of `data`, and with `with_patches` fetches the network.
PixelView choose_view(const MarkedImages& data, const LoadOptions& options, bool with_patches, Observer& observer);

/// The options of a reader that works beside `held` bytes.
ExtractorOptions reader_options(const LoadOptions& options, std::size_t held);

/// A reader with the view that suits `data`, and with room to learn from them.
PixelReader training_reader(const MarkedImages& data, const LoadOptions& options, bool with_patches,
                            Observer& observer);

/// What a model keeps of its marks, so that it is never scored on them: the images, and some pixels of each region.
SeenSamples remember_marks(const MarkedImages& data, std::span<const DrawnPixel> drawn);

/// `data` without what `record` has seen. Each region with a remembered pixel goes, and so does each related image.
MarkedImages without_seen(const MarkedImages& data, const SeenSamples& record);

}  // namespace svmtool
