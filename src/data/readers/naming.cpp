#include "data/readers/naming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

/// Whether `word` is in `list`, which has a space around each of its words.
bool is_among(std::string_view word, std::string_view list) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

constexpr std::array<std::pair<Part, std::string_view>, 3> kPartWords{{
    {Part::Train, " train training trainset trainval "},
    {Part::Validation, " val valid validation valset dev "},
    {Part::Test, " test testing testset holdout eval evaluation "},
}};
constexpr std::string_view kFillers = " set data dataset split images imgs ";
constexpr std::string_view kLabelWords = " label labels class classes classname category target choice ";
constexpr std::string_view kImageWords = " path filepath file filename fname image img picture photo ";
constexpr std::string_view kIdWords = " id uid uuid idx index nr ";
constexpr std::string_view kNameWords = " name no nr number code ";
constexpr std::string_view kGroupWords = " group patient subject participant slide video session batch ";
/// These name groups only with an id, as in "lesion_id". Alone, they could as well name the classes.
constexpr std::string_view kNumberedGroupWords =
    " person individual animal lesion case specimen study series site plot lot ";
constexpr std::string_view kSplitWords = " split set subset part partition usage ";
constexpr std::string_view kMaskWords =
    " mask masks seg segmentation segmentations gt truth groundtruth label labels annotation annotations trimaps ";

/// The words of a column's name, in which "patientid" is two.
std::vector<std::string> column_words(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  if (words.empty() || !words.back().ends_with("id")) return words;
  const std::string stem = words.back().substr(0, words.back().size() - 2);
  if (is_among(stem, kGroupWords) || is_among(stem, kNumberedGroupWords)) {
    words.back() = stem;
    words.emplace_back("id");
  }
  return words;
}

/// Whether the last word of `name`, apart from a closing "id" or "name", is in `list`.
bool is_about(std::string_view name, std::string_view list) {
  std::vector<std::string> words = column_words(name);
  if (words.size() > 1 && (is_among(words.back(), kIdWords) || is_among(words.back(), kNameWords))) words.pop_back();
  return !words.empty() && is_among(words.back(), list);
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  enum Kind { Gap, Digit, Capital, Letter };
  std::vector<std::string> words;
  Kind before = Gap;
  for (const char c : name) {
    const bool is_letter = (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
    const Kind kind = c >= '0' && c <= '9' ? Digit : c >= 'A' && c <= 'Z' ? Capital : is_letter ? Letter : Gap;
    if (kind != Gap && kind != before && !(before == Capital && kind == Letter)) words.emplace_back();
    if (kind != Gap) words.back() += lower_case({&c, 1});
    before = kind;
  }
  return words;
}

std::optional<PartName> part_named(std::string_view name) {
  std::optional<Part> part;
  std::string rest;
  for (const std::string& word : words_of(name)) {
    const auto* known =
        std::ranges::find_if(kPartWords, [&](const auto& entry) { return is_among(word, entry.second); });
    if (known != kPartWords.end()) {
      part = part.value_or(known->first);
    } else if (!is_among(word, kFillers) && (word[0] < '0' || word[0] > '9')) {
      rest += word;
    }
  }
  return part ? std::optional(PartName{*part, rest}) : std::nullopt;
}

std::optional<Part> plain_part(std::string_view name) {
  const std::optional<PartName> named = part_named(name);
  return named && named->rest.empty() ? std::optional(named->part) : std::nullopt;
}

std::optional<Part> innermost_part(std::string_view folders) {
  std::optional<Part> part;
  for (const std::string& name : split(folders, '/')) {
    if (const std::optional<Part> named = plain_part(name)) part = named;
  }
  return part;
}

const char* name_of(Part part) { return std::array{"train", "val", "test", "all"}[static_cast<std::size_t>(part)]; }

Part choose_part(const std::set<Part>& present, const ReadOptions& options) {
  const Part wanted = options.part.value_or(options.usual_part);
  if (wanted == Part::All || present.contains(wanted)) return wanted;
  if (!options.part && present.size() <= 1) return present.empty() ? Part::All : *present.begin();
  if (!options.part && wanted == Part::Test && present.contains(Part::Validation)) return Part::Validation;
  if (present.empty()) throw Error("it is not divided into parts", "leave out `part`");
  std::vector<std::string> names;
  names.reserve(present.size());
  for (const Part part : present) names.emplace_back(name_of(part));
  throw Error(fmt::format("it has no part {}", name_of(wanted)),
              fmt::format("choose `part` {} or all", join(names, ", ")));
}

bool suggests_labels(std::string_view name) {
  // "age_category" and "predicted_label" are about something else.
  const std::vector<std::string> words = words_of(name);
  return is_about(name, kLabelWords) && (is_among(words[0], kLabelWords) || is_among(words[0], " image img true "));
}

bool suggests_no_label(std::string_view name) { return is_among(lower_case(name), " unlabeled unlabelled "); }
bool suggests_images(std::string_view name) { return is_about(name, kImageWords); }

bool suggests_photographs(std::string_view folder) {
  const std::string name = lower_case(folder);
  return std::ranges::any_of(std::array{"image", "img", "photo", "picture", "jp"},
                             [&](const char* word) { return name.find(word) != std::string::npos; });
}

bool suggests_groups(std::string_view name) {
  // An age group or a blood group is a property of the sample.
  const std::vector<std::string> words = words_of(name);
  if (words.size() > 1 && words.back() == "group") return false;
  return is_about(name, kGroupWords) || (suggests_ids(name) && is_about(name, kNumberedGroupWords));
}

bool plainly_names_groups(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return suggests_groups(name) && (words.size() == 1 || !is_among(words.back(), kGroupWords));
}

bool names_a_model(std::string_view cell) { return lower_case(cell) == kByModel; }

bool suggests_parts(std::string_view name) { return is_about(name, kSplitWords); }

bool suggests_ids(std::string_view name) {
  // An index alone numbers the rows, but a refractive index is a measurement.
  const std::vector<std::string> words = column_words(name);
  return !words.empty() && is_among(words.back(), kIdWords) && (words.size() == 1 || words.back() != "index");
}

bool suggests_good(std::string_view name) { return is_among(lower_case(name), " good ok okay normal pass passed "); }

bool suggests_remarks(std::string_view name) { return is_about(name, " note notes comment comments remark remarks "); }

bool is_mask_word(std::string_view word) { return is_among(word, kMaskWords); }

bool has_mask_word(std::string_view name) { return std::ranges::any_of(words_of(name), is_mask_word); }

}  // namespace svmtool
