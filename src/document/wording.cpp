#include "document/wording.hpp"

#include <cmath>

#include "base/phrases.hpp"
#include "data/targets.hpp"
#include "features/feature_space.hpp"

namespace svmtool {

std::string percent(double fraction, int decimals) {
  constexpr int kMaxDecimals = 4;
  const double size = std::abs(100 * fraction);
  const auto rounds_to_zero = [&](int places) { return size < 0.5 * std::pow(10, -places); };
  while (rounds_to_zero(decimals) && !rounds_to_zero(kMaxDecimals)) ++decimals;
  return fmt::format("{:.{}f}", 100 * fraction, decimals);
}

std::string number_to(double value, double precision) {
  if (!(precision > 1e-9 && std::abs(value) < 1e15)) return fmt::format("{:.6g}", value);
  return fmt::format("{:.{}f}", value, std::max(0, 2 - static_cast<int>(std::floor(std::log10(precision)))));
}

std::string answer_text(const Target& target, double precision) {
  if (const auto* number = std::get_if<double>(&target))
    return number_to(*number, *number == std::round(*number) ? std::max(precision, 100.0) : precision);
  if (const auto* set = std::get_if<LabelSet>(&target)) return set->empty() ? "(none)" : join(*set, "; ");
  return target_text(target);
}

std::string data_summary(const Features& data) {
  const std::vector<std::string> names = target_names(data.samples);
  const bool is_unlabelled = names.size() == 1 && names.front().empty();
  return fmt::format("{} {}{}", count_of(data.samples.size(), data.noun()),
                     is_unlabelled ? "without classes" : targets_phrase(target_kind(data.samples), names.size()),
                     data.skipped.empty() ? "" : fmt::format(" ({} skipped)", data.skipped.size()));
}

std::string decoding_text(const FeatureSpace& space, bool with_size) {
  if (!space.extractor) return "";
  const DecodeOptions& decode = space.extractor->decode;
  const int tile = space.extractor->tile;
  std::string text = !with_size  ? ""
                     : tile == 1 ? ", from single pixels"
                     : tile > 1 && tile <= decode.max_side
                         ? fmt::format(", from images of {} pixels a side", tile)
                         : fmt::format(", from images of at most {} pixels a side", decode.max_side);
  if (space.extractor->bands > 0) text += " with " + count_of(space.extractor->bands, "band");
  if (decode.rgb_bands) text += fmt::format("; bands {} are the colours", fmt::join(*decode.rgb_bands, ","));
  if (decode.pages != Pages::First) text += "; pages are channels";
  if (const auto& range = decode.ranges.integer)
    text += fmt::format("; deep images span {} to {}", range->low, range->high);
  if (const auto& range = decode.ranges.floating)
    text += fmt::format("; float images span {} to {}", range->low, range->high);
  return text;
}

Figures in_brief(Figures figures) {
  std::erase_if(figures, [](const auto& figure) {
    return figure.first == "network" || figure.first == "its SHA-256" || figure.first == "descriptors" ||
           figure.first == "support vectors";
  });
  return figures;
}

void add_network_figures(const FeatureSpace& space, std::string_view side, Figures& figures) {
  const NetworkSettings* network = network_of(space);
  if (network == nullptr) return;
  figures.emplace_back("network",
                       fmt::format("{}, at {} pixels {}, in {}{}", network->name, network->side, side,
                                   precision_name(network->precision), network->weights ? ", inside the model" : ""));
  figures.emplace_back("its SHA-256", network->sha256);
}

std::string grouping_text(const Grouping& grouping, std::string_view noun, bool split_was_found) {
  std::vector<std::string> reasons;
  const auto add = [&](std::size_t count, std::string_view reason) {
    if (count > 0) reasons.push_back(fmt::format("{} {}", count_of(count, noun), reason));
  };
  add(grouping.stated, "that share a stated group");
  add(grouping.copies, "that are copies of each other");
  add(grouping.named, "that share a sub-folder or a part of their name");
  add(grouping.in_runs, "that look like their neighbour in name order");
  std::string text = join(reasons, ", and ");
  if (!reasons.empty()) text += ", which leaves " + count_of(grouping.groups, "group");
  if (text.empty()) text = fmt::format("no {}s, since none were found to be related", noun);
  if (split_was_found && grouping.split == Split::Ordered)
    text += ". Neighbours in name order are alike, so the folds are cut in that order";
  if (grouping.uniform > 0) {
    text += fmt::format(". {} show the same scene with small changes, so the result holds only for such scenes",
                        count_of(grouping.uniform, noun));
  }
  if (grouping.contradicted > 0)
    text += fmt::format(". Left out: {} whose copies have other labels", count_of(grouping.contradicted, noun));
  return text;
}

}  // namespace svmtool
