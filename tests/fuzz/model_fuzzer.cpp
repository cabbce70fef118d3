#include "fuzz_input.hpp"
#include "svmtool/model/model_file.hpp"
#include "svmtool/model/predictor.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace svmtool;
  const std::string bytes(data, data + size);
  fuzz::parse_as_file(fuzz::with_checksum(bytes), [](const std::string& path) {
    // Whatever loads must be safe to use.
    const Predictor predictor(load_model(path));
    const Prediction prediction = predictor.predict(Matrix<float>(1, predictor.model().space.dimensions())).front();
    if (prediction.best >= predictor.model().classes.size()) std::abort();
  });
  return 0;
}
