#include <algorithm>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <span>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "data/sample.hpp"
#include "features/descriptors/descriptor.hpp"
#include "features/steps/picture.hpp"  // Descriptors only name it.
#include "image/decode.hpp"
#include "image/intensity.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {
namespace {

void describe(const cv::Mat& pixels, std::span<const Block> blocks, std::span<const Descriptor> table,
              std::span<float> row) {
  Picture picture(pixels);
  for (const Block& block : blocks) {
    const std::vector<double> values = find_descriptor(table, block.name).describe(picture);
    if (values.size() != block.size) throw UsageError("a block of the feature space does not fit its descriptor");
    std::ranges::transform(values, row.begin(), [](double value) { return static_cast<float>(value); });
    row = row.subspan(block.size);
  }
}

}  // namespace

Extractor::Extractor(FeatureSpace space, const ExtractorOptions& options, Unranged unranged)
    : space_(std::move(space)), unranged_(unranged) {
  if (space_.extractor && options.max_pixels) space_.extractor->decode.max_pixels = *options.max_pixels;
}

void Extractor::extract(std::span<const Sample> samples, const std::function<void(Batch&)>& take,
                        Observer& observer) const {
  const ExtractorSettings settings = space_.extractor.value_or(ExtractorSettings());
  const std::vector<Descriptor> table = descriptor_table(settings.bins);
  const std::size_t batch_size = std::max<std::size_t>(512, 32 * thread_count());
  SampleReader reader(settings.decode);
  Progress progress(observer, "reading images", samples.size());

  for (std::size_t first = 0; first < samples.size(); first += batch_size) {
    const std::size_t count = std::min(batch_size, samples.size() - first);
    Batch batch{first, {count, space_.extractor ? space_.dimensions() : 0}, std::vector<Reading>(count)};
    parallel_for(count, [&](std::size_t i) {
      try {
        const Image image = reader.read(samples[first + i]);
        if (!space_.extractor)
          throw Error("the model was trained on a table of features, so it cannot classify images");
        const bool deferred = unranged_ == Unranged::Deferred && lacks_range(image.seen, settings.decode.ranges);
        if (!deferred) describe(image.pixels, space_.blocks, table, batch.vectors.row(i));
        batch.readings[i] = {.content = pixel_hash(image), .seen = image.seen};
      } catch (const Error& error) {
        batch.readings[i].failure = error;
      }
      progress.advance();
    });
    take(batch);
  }
}

}  // namespace svmtool
