#include "image/decode.hpp"
#include "learning/evidence.hpp"
#include "report/parts.hpp"
#include "svmtool/report.hpp"

// Answers as a page. The head's AnswerFormat says where each goes, unless it is unsure or unfamiliar.
namespace svmtool {
namespace {

constexpr std::size_t kMaxEach = 100;

/// The answers of one gallery.
struct Selection {
  struct Kept {
    AnswerFormat::Exhibit exhibit;
    Sample sample;
    Prediction prediction;
  };

  std::size_t count = 0;
  std::vector<Kept> shown;  ///< By ascending rank.

  void add(const Answer& answer, const AnswerFormat::Exhibit& exhibit, std::size_t room) {
    ++count;
    const auto place =
        std::ranges::upper_bound(shown, exhibit.rank, {}, [](const Kept& kept) { return kept.exhibit.rank; });
    if (place == shown.end() && shown.size() == room) return;
    Sample& sample = shown.insert(place, {exhibit, answer.sample, answer.prediction})->sample;
    if (sample.time && sample.pixels && !answer.prediction.tally) {  // Hundreds of whole frames would take gigabytes.
      sample.pixels = image_from_pixels(*sample.pixels, {.max_side = kEvidenceSide}).pixels;
    } else if (sample.pixels) {
      sample.pixels = sample.pixels->clone();  // A camera reuses its buffer.
    }
    if (shown.size() > room) shown.pop_back();
  }

  /// Adds the samples that the gallery shows to `samples`.
  [[nodiscard]] Gallery gallery(const std::string& title, const Model& model, std::vector<Sample>& samples) const {
    Gallery gallery{.title = title, .unlisted = count - shown.size()};
    for (const Kept& kept : shown) {
      gallery.tiles.push_back({samples.size(), kept.exhibit.caption, kept.exhibit.detail});
      Tile& tile = gallery.tiles.back();
      if (!drawn_size(model, kept.prediction).empty())
        tile.marked = [&](int side) { return draw_answer(model, kept.sample, kept.prediction, side); };
      if (kept.prediction.evidence) tile.about_marks = evidence_text(kept.prediction.evidence->share);
      samples.push_back(kept.sample);
    }
    return gallery;
  }
};

std::string counts_text(const std::map<std::string, std::size_t>& counts) {
  if (counts.size() > 12) return count_of(counts.size(), "label");
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [label, count] : counts) parts.push_back(fmt::format("{} {}", count, label));
  return join(parts, ", ");
}

}  // namespace

struct PredictionPage::State {
  Model model;
  std::unique_ptr<AnswerFormat> format;
  double min_confidence;  ///< The page sets images apart by these two limits.
  double max_novelty;
  std::string inputs;
  Selection unfamiliar{};
  Selection unsure{};
  /// By label, and by whether the answer is sure, if it has a confidence.
  std::map<std::pair<std::string, std::optional<bool>>, Selection> labelled{};
  std::map<std::string, std::size_t> counts{};
  std::size_t answered = 0;
  std::size_t failed = 0;
  std::vector<Skipped> failures{};  ///< The first few.
};

PredictionPage::PredictionPage(const Model& model, const Abstention& abstention, const std::vector<std::string>& inputs)
    : state_(std::make_shared<State>(State{model, model.contents().head->answer_format({}),
                                           abstention.min_confidence.value_or(0.7), abstention.max_novelty.value_or(2),
                                           list_some(inputs)})) {}

void PredictionPage::add(const Answer& answer) {
  State& page = *state_;
  const Prediction& prediction = answer.prediction;
  if (prediction.failure) {
    if (++page.failed <= kMaxSkippedListed) page.failures.push_back({answer.sample.name(), prediction.failure->what()});
    return;
  }
  ++page.answered;
  const AnswerFormat::Exhibit exhibit = page.format->exhibit(prediction);
  const double novelty = prediction.novelty.value_or(0);
  const double confidence = prediction.confidence().value_or(1);
  if (novelty > page.max_novelty) {
    ++page.counts["unfamiliar"];
    page.unfamiliar.add(answer, {"", -novelty, exhibit.gallery + '?', fmt::format("novelty {:.1f}", novelty)},
                        kMaxEach);
  } else if (confidence < page.min_confidence) {
    ++page.counts["unsure"];
    page.unsure.add(answer, {"", confidence, exhibit.gallery + '?', exhibit.detail}, kMaxEach);
  } else {
    ++page.counts[exhibit.gallery];
    const std::size_t room = kMaxTiles / std::max<std::size_t>(1, page.model.classes().size());
    const std::optional<bool> is_sure = prediction.confidence() ? std::optional(confidence >= 0.9) : std::nullopt;
    page.labelled[{exhibit.gallery, is_sure}].add(answer, exhibit, std::clamp<std::size_t>(room, 1, kMaxEach));
  }
}

std::string PredictionPage::html() const {
  const State& page = *state_;
  const Model& model = page.model;
  Features shown{.space = model.space(), .skipped = page.failures, .source = page.inputs};
  Document document{Format::Html, "Predictions", model_line(model), &shown};
  document.add(
      Paragraph{fmt::format("{}{}{}.{}", count_of(page.answered, model.space().extractor ? "image" : "sample"),
                            page.counts.empty() ? "" : ": ", counts_text(page.counts),
                            page.failed == 0 ? "" : fmt::format(" {} failed.", count_of(page.failed, "input"))),
                Paragraph::Headline});
  document.section("Unfamiliar",
                   fmt::format("These lie far from all that the model was trained on, with a novelty over {}, "
                               "and may belong to no class that it knows. The farthest come first.",
                               short_number(page.max_novelty)));
  document.add(Galleries{{page.unfamiliar.gallery("", model, shown.samples)}, kMaxEach});
  document.section("Unsure", fmt::format("The model is less than {} % sure of these. The least confident come first.",
                                         short_number(100 * page.min_confidence)));
  document.add(Galleries{{page.unsure.gallery("", model, shown.samples)}, kMaxEach});

  const Galleries::Layout layout = page.format->layout;
  Galleries labelled{{}, layout == Galleries::Stacked ? kMaxTiles - 2 * kMaxEach : kMaxMapTiles, kMaxEach, layout};
  for (const auto& [key, selection] : page.labelled) {
    const auto& [label, is_sure] = key;
    const char* confidence = !is_sure ? "" : *is_sure ? ": at least 90 %" : ": under 90 %";
    labelled.galleries.push_back(selection.gallery(label + confidence, model, shown.samples));
  }
  document.section("By label", page.format->order);
  document.add(std::move(labelled));
  return render(document);
}

}  // namespace svmtool
