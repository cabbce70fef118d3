#include "base/phrases.hpp"
#include "pixels/preparation.hpp"
#include "tasks/table.hpp"

namespace svmtool {
namespace {

void warn_of_weak_model(const PixelTask::Learned& learned, Observer& observer) {
  if (learned.validation_error > 0.5) {
    observer.warning(
        {"the model gets most held-out marks wrong; check that they lie where they should, and that "
         "positions are in pixels"});
  } else if (!learned.unfound.empty()) {
    observer.warning(
        {fmt::format("the model found nothing of {} where that was held out, which the error does not "
                     "show; mark it in more places",
                     list_some(learned.unfound))});
  }
}

}  // namespace

TrainedOnPixels train_on_pixels(const std::vector<std::string>& paths, const PixelOptions& options,
                                Observer& observer) {
  const LoadOptions& loading = options.loading;
  const std::vector<bool> choices = patch_choices(loading.features);
  const MarkedImages data = load_marks(paths, loading, observer);
  require_learnable(data);
  const PixelTask& task = pixel_task_for(data.are_dots);
  task.require_use_of("class_weight", options.balanced);
  PixelReader reader = training_reader(data, loading, std::ranges::count(choices, true) > 0, observer);

  PixelTask::Learned best;
  for (const bool with_patches : choices) {
    PixelTask::Learned learned = task.learn(data, reader, {with_patches, options.balanced, options.seed});
    if (!best.head || learned.validation_error < best.validation_error) best = std::move(learned);
  }
  warn_of_weak_model(best, observer);
  TrainingRecord record{.release = std::string(release()),
                        .solver = "landmarks",
                        .balanced = options.balanced,
                        .seed = options.seed,
                        .validation_error = best.validation_error,
                        .class_sizes = data.totals(),
                        .seen = remember_marks(data, best.drawn)};
  return {make_model(best.head->view.space(), best.head, std::move(record)), best.validation_error};
}

}  // namespace svmtool
