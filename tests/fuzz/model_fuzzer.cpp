#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/indices.hpp"
#include "features/patches.hpp"
#include "fuzz/fuzz_input.hpp"
#include "learning/kernel_head.hpp"
#include "pixels/task.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"
#include "tasks/defects/head.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace svmtool;
  const std::string bytes(data, data + size);
  fuzz::parse_as_file(fuzz::with_checksum(bytes), [](const std::string& path) {
    // Whatever loads must be safe to use.
    const Model model = Model::load(path);
    if (model.task().sees_pixels) {
      const PixelHead& head = pixel_head_of(model);
      // The network's weights may be anywhere, and must not be fetched.
      if (head.scorer.patches) return;
      const Prediction found = predict(model, std::vector<Sample>{{.pixels = cv::Mat(9, 9, CV_8UC3, 99)}}).front();
      if (found.tally && found.tally->totals.size() != model.classes().size()) std::abort();
      return;
    }
    if (model.task().sees_images) {
      const GoodPartsHead& head = good_parts_of(model);
      if (!(head.memory->distances(Tokens(1, token_size(head.extractor.network()))).front() >= 0)) std::abort();
      return;
    }
    const Matrix<float> zeros(1, model.space().dimensions());
    const Prediction prediction = kernel_head(model).predict(zeros, all_indices(1), whole_space(model.space())).front();
    if (prediction.failure) return;
    if (prediction.answer.index() != static_cast<std::size_t>(model.task().targets)) std::abort();
    if (model.task().targets == TargetKind::Class && prediction.best() >= model.classes().size()) std::abort();
  });
  return 0;
}
