#include <fmt/format.h>

#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "document/json.hpp"
#include "document/wording.hpp"
#include "labelling/chooser.hpp"
#include "labelling/folder.hpp"
#include "labelling/guesser.hpp"
#include "labelling/ledger.hpp"
#include "labelling/pool.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

std::string json_lines(const Suggestions& suggestions) {
  std::string text;
  for (const ImageCard& card : suggestions.cards) {
    OrderedJson line = location_json({image_path(suggestions.folder, card.name)});
    if (const std::optional<Guess>& guess = card.guess) {
      line["label"] = as_utf8(guess->label);
      line["confidence"] = guess->confidence;
    }
    line["reason"] = reason_name(card.reason.value());
    text += json_text(line);
  }
  return text;
}

Table suggestion_table(const Suggestions& suggestions, bool for_people) {
  Table table{{"path", for_people ? "guess" : "label", for_people ? "confidence %" : "confidence", "reason"}, "llrl"};
  for (const ImageCard& card : suggestions.cards) {
    const std::optional<Guess>& guess = card.guess;
    const std::string confidence = !guess       ? ""
                                   : for_people ? percent(guess->confidence, 0)
                                                : fmt::format("{:.4f}", guess->confidence);
    table.rows.push_back({image_path(suggestions.folder, card.name), guess ? guess->label : "", confidence,
                          reason_name(card.reason.value())});
  }
  return table;
}

}  // namespace

const char* reason_name(Reason reason) {
  constexpr std::array kNames{"typical", "uncertain", "random", "unusual"};
  return kNames.at(static_cast<std::size_t>(reason));
}

Suggestions suggest(const LabellingOptions& options, std::size_t count, Observer& observer) {
  const std::vector<std::string> names = require_image_names(options, observer);
  Ledger ledger(options, {names.begin(), names.end()});
  ledger.read(observer);
  const MeasuringPlan plan = plan_measuring(options, names.size(), observer);

  Dataset images;
  for (const std::string& name : names) images.samples.push_back({image_path(options.folder, name)});
  const std::size_t prefix = images.samples.front().path.size() - names.front().size();
  Features data = extract_features(std::move(images), plan.loading, observer);
  if (data.samples.empty()) throw Error(printable(options.folder) + " has no readable images");
  std::unordered_map<std::string, std::size_t> rows;
  for (const Sample& sample : data.samples) rows.emplace(sample.path.substr(prefix), rows.size());

  const Pool pool(data, all_indices(data.samples.size()), options.seed);
  data.vectors = {};
  const Annotations annotations = annotations_of(ledger.marks(), pool, rows);
  const Guesses guesses = Guesser(pool, plan.cache_bytes).learn(annotations, observer);
  Suggestions suggestions{options.folder, {}, pool.size(), annotations.labelled().size(), guesses.estimate};
  for (const ChosenImage& chosen : choose_images(pool, annotations, guesses, count)) {
    const std::string name = data.samples[chosen.row].path.substr(prefix);
    suggestions.cards.push_back(
        {.id = chosen.row, .name = name, .guess = guesses.of(chosen.row), .reason = chosen.reason});
  }
  return suggestions;
}

std::string report(const Suggestions& suggestions, Format format) {
  if (format == Format::Json) return json_lines(suggestions);
  if (format != Format::Table && format != Format::Csv) throw UsageError("suggestions do not come in that format");
  return render(suggestion_table(suggestions, format == Format::Table), format);
}

std::string report(const Suggestions& suggestions) {
  std::string text = fmt::format("{} of {} labelled", suggestions.labelled, count_of(suggestions.readable, "picture"));
  const ErrorEstimate& estimate = suggestions.estimate;
  if (!estimate.is_known() || suggestions.labelled == suggestions.readable) return text;
  return text +
         fmt::format("; about {} % of the guesses are wrong (95 % interval: {} to {} %, from {} random labels{})",
                     percent(share(estimate.wrong, estimate.checked), 0), percent(estimate.low), percent(estimate.high),
                     estimate.checked, estimate.skipped == 0 ? "" : fmt::format(" and {} skipped", estimate.skipped));
}

}  // namespace svmtool
