#include <fmt/format.h>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "document/thumbnails.hpp"
#include "image/encode.hpp"
#include "io/output_file.hpp"
#include "io/signatures.hpp"
#include "learning/evidence.hpp"
#include "svmtool/heat_maps.hpp"

namespace svmtool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMapEnding = ".map.png";
constexpr int kMapSide = 4096;

/// What a map takes while it is made: its image as it is decoded, or else its pixels with their scores or their PNG.
std::size_t map_bytes(cv::Size size) {
  const std::size_t pixels = static_cast<std::size_t>(size.width) * size.height;
  return std::max(8 * pixels, 14 * std::min(pixels, std::size_t{kMapSide} * kMapSide));
}

std::string map_name(const Sample& sample) {
  std::error_code ignored;
  Sample whole = sample;
  whole.path = fs::absolute(sample.path, ignored).lexically_normal();
  const fs::path path = whole.path;
  const std::string frame = sample.time ? fmt::format("-{:06}", sample.frame) : "";
  constexpr std::size_t kMaxBytes = 100;  // Two such names are short enough for any file system.
  return fmt::format("{}{}-{}-{:012x}{}", cut_to(path.stem().native(), kMaxBytes), frame,
                     cut_to(path.parent_path().filename().native(), kMaxBytes), hash_bytes(whole.name()) >> 16U,
                     kMapEnding);
}

/// A folder is read at every depth, and a map is an image too.
void refuse_maps_among(const std::string& folder, std::span<const std::string> inputs) {
  std::error_code error;
  const fs::path maps = fs::canonical(folder, error);
  const auto holds_maps = [&] {
    return std::ranges::any_of(fs::directory_iterator(maps, error), [](const fs::directory_entry& entry) {
      return entry.path().string().ends_with(kMapEnding);
    });
  };
  for (const std::string& input : inputs) {
    const fs::path path = fs::canonical(input, error);
    if (error) continue;
    const bool is_map = path.parent_path() == maps && input.ends_with(kMapEnding);
    const bool contains = std::mismatch(path.begin(), path.end(), maps.begin(), maps.end()).first == path.end();
    if (!is_map && !(contains && holds_maps())) continue;
    throw Error(fmt::format("the heat maps in {} would be read as pictures of {}", printable(folder), printable(input)),
                "keep maps outside the folders of pictures");
  }
}

}  // namespace

cv::Mat draw_evidence(const Model& model, const Sample& sample, const Evidence& evidence) {
  return draw_evidence(model.space(), sample, evidence, kEvidenceSide);
}

std::string preview_address(const Model& model, const Answer& answer) {
  Tile tile{0};
  if (!drawn_size(model, answer.prediction).empty())
    tile.draw = [&](int side) { return draw_answer(model, answer.sample, answer.prediction, side); };
  const std::string jpeg =
      read_thumbnails({model.space(), {answer.sample}}, std::array{&std::as_const(tile)}).begin()->second.jpeg;
  return jpeg.empty() ? "" : "data:image/jpeg;base64," + jpeg;
}

HeatMapFolder::HeatMapFolder(Model model, std::string folder, std::span<const std::string> inputs)
    : model_(std::move(model)), folder_(std::move(folder)) {
  model_.contents().head->require_drawable(model_.space());
  prepare_output_folder(folder_);
  refuse_maps_among(folder_, inputs);
}

void HeatMapFolder::write(std::span<Answer> answers) const {
  std::size_t budget = SIZE_MAX;
  std::size_t held = 0;
  std::size_t largest = 1;
  for (const Answer& answer : answers) {
    budget = std::min(budget, answer.prediction.memory.bytes);
    held = std::max(held, answer.prediction.memory.held);
    largest = std::max(largest, map_bytes(drawn_size(model_, answer.prediction)));
  }
  require_memory("drawing heat maps", held + largest, budget);
  const auto write_one = [&](std::size_t i) {
    Answer& answer = answers[i];
    if (answer.prediction.failure) return;
    try {
      if (drawn_size(model_, answer.prediction).empty())
        throw Error("a map needs the image, and not only its features");
      const std::string path = fs::path(folder_) / map_name(answer.sample);
      check_not_an_input(path, answer.sample.path);
      OutputFile file(path, OutputKind::Map);
      file.write(with_map_signature(encode_png(draw_answer(model_, answer.sample, answer.prediction, kMapSide))));
      file.commit(/*durable=*/false);
      answer.map = path;
    } catch (const Error& error) {
      answer.prediction = {.failure = error};
    }
  };
  parallel_for(answers.size(), write_one, std::min(thread_count(), (budget - held) / largest));
}

}  // namespace svmtool
