#include "server/calls.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

#include "cli/advice.hpp"
#include "server/json_calls.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool::server {
namespace {

constexpr std::size_t kMaxCards = 5000;
constexpr int kThumbnailSide = 384;
constexpr int kEnlargedSide = 2048;

Json cards_json(const std::vector<ImageCard>& cards) {
  Json list = Json::array();
  for (const ImageCard& card : cards) {
    list.push_back({{"id", card.id},
                    {"name", as_utf8(card.name)},
                    {"label", as_utf8(card.label)},
                    {"skipped", card.skipped},
                    {"usable", card.usable},
                    {"confirmed", card.confirmed},
                    {"guess", card.guess ? as_utf8(card.guess->label) : ""},
                    {"confidence", card.guess ? card.guess->confidence : 0},
                    {"reason", card.reason ? reason_name(*card.reason) : ""}});
  }
  return list;
}

Json status_json(const LabellingStatus& status, const LabellingOptions& options) {
  const ErrorEstimate& estimate = status.estimate;
  const std::filesystem::path folder = std::filesystem::absolute(options.folder) / "";
  Json json{{"revision", status.revision},
            {"folder", as_utf8(folder.lexically_normal().parent_path().filename().string())},
            {"files",
             {{"sheet", as_utf8(options.sheet_path())},
              {"model", as_utf8(options.model_path())},
              {"all", as_utf8(options.whole_sheet_path())}}},
            {"model_word", as_utf8(shell_word(options.model_path()))},
            {"pictures", status.images},
            {"measured", status.measured},
            {"labelled", status.labelled},
            {"skipped", status.skipped},
            {"groups", status.groups},
            {"suspects", status.suspects},
            {"vanished", status.vanished},
            {"learning", status.learning},
            {"estimate",
             {{"known", estimate.is_known()},
              {"least", ErrorEstimate::kLeastChecked},
              {"checked", estimate.checked},
              {"wrong", estimate.wrong},
              {"skipped", estimate.skipped},
              {"low", estimate.low},
              {"high", estimate.high}}},
            {"classes", Json::array()},
            {"warnings", Json::array()},
            {"failure", error_json(status.failure)},
            {"saving", status.saving},
            {"saved", nullptr},
            {"save_failure", error_json(status.save_failure)}};
  for (const ClassProgress& one : status.classes)
    json["classes"].push_back(
        {{"name", as_utf8(one.name)}, {"labelled", one.labelled}, {"guessed", one.guessed}, {"missed", one.missed}});
  for (const Warning& warning : status.warnings) json["warnings"].push_back(as_utf8(cli::worded(warning)));
  if (const std::optional<SavedLabelling>& saved = status.saved) {
    json["saved"] = {{"by_person", saved->by_person},
                     {"by_model", saved->by_model},
                     {"left_out", Json::array()},
                     {"edited_sheet", as_utf8(saved->edited_sheet)}};
    for (const std::string& name : saved->left_out) json["saved"]["left_out"].push_back(as_utf8(name));
  }
  return json;
}

Json groups_json(const std::vector<LookAlikes>& groups) {
  Json list = Json::array();
  for (const LookAlikes& group : groups) list.push_back({{"size", group.size}, {"cards", cards_json(group.typical)}});
  return list;
}

Json edit_json(LabellingSession::Edit edit) { return {{"edit", edit}}; }

std::size_t count_in(const Json& arguments) { return std::min(whole_number(arguments.at("count")), kMaxCards); }

std::vector<ImageId> ids_in(const Json& arguments) {
  std::vector<ImageId> ids;
  for (const Json& id : arguments.at("ids")) ids.push_back(whole_number(id));
  return ids;
}

/// Null if there is no such call.
Json answer_call(LabellingSession& session, const LabellingOptions& options, const std::string& name,
                 const Json& arguments) {
  // The page knows a name that is not UTF-8 only with its stray bytes spelt out, so such a name is looked up.
  std::vector<ClassProgress> classes;
  const auto class_name = [&](const std::string& spelt) {
    if (spelt.find("\\x") == std::string::npos) return spelt;
    if (classes.empty()) classes = session.status().classes;
    const auto same = std::ranges::find(classes, spelt, [](const ClassProgress& one) { return as_utf8(one.name); });
    return same == classes.end() ? spelt : same->name;
  };
  if (name == "cards") return cards_json(session.cards(ids_in(arguments)));
  if (name == "next") return cards_json(session.next(count_in(arguments)));
  if (name == "random") return cards_json(session.next_random(count_in(arguments)));
  if (name == "alike") return cards_json(session.look_alikes(whole_number(arguments.at("id")), count_in(arguments)));
  if (name == "suspects") return cards_json(session.suspects(count_in(arguments)));
  if (name == "skipped") return cards_json(session.skipped(count_in(arguments)));
  if (name == "members")
    return cards_json(session.members(class_name(arguments.at("name")), arguments.at("guessed"), count_in(arguments)));
  if (name == "groups") return groups_json(session.groups(count_in(arguments)));

  if (name == "skip") return edit_json(session.skip(ids_in(arguments)));
  if (name == "confirm") return edit_json(session.confirm(ids_in(arguments)));
  if (name == "add-class") return edit_json(session.add_class(class_name(arguments.at("name"))));
  if (name == "rename-class")
    return edit_json(session.rename_class(class_name(arguments.at("from")), class_name(arguments.at("to"))));
  if (name == "vanished") return edit_json(session.settle_vanished(arguments.at("restore")));
  if (name == "undo") return edit_json(session.undo(whole_number(arguments.at("edit"))));
  if (name == "label") {
    std::vector<LabellingSession::Answer> answers;
    for (const Json& answer : arguments.at("labels"))
      answers.push_back({whole_number(answer.at("id")), class_name(answer.at("label"))});
    return edit_json(session.label(answers));
  }

  if (name == "save") {
    session.save();
  } else if (name != "status") {
    return nullptr;
  }
  return status_json(session.status(), options);
}

/// What the saved model makes of the `bytes` of an image file, as `predict` would answer.
Json try_image(const LabellingOptions& options, const std::string& bytes) {
  const Model model = Model::load(options.model_path());
  const Sample sample{.path = "picture", .encoded = std::make_shared<const std::string>(bytes)};
  const Prediction prediction = predict(model, std::span(&sample, 1)).front();
  if (prediction.failure) throw UsageError(prediction.failure->what());
  return {{"label", as_utf8(model.classes()[prediction.best()])},
          {"confidence", prediction.confidence().value_or(0)},
          {"is_far", prediction.novelty > kFarNovelty}};
}

}  // namespace

Page labelling_page(LabellingSession& session, const LabellingOptions& options) {
  return {
      "index.html",
      [&](const std::string& name, const std::string& body) {
        if (name == "try") return answer_json("{}", [&](const Json& /*none*/) { return try_image(options, body); });
        return answer_json(body, [&](const Json& arguments) { return answer_call(session, options, name, arguments); });
      },
      [&](const std::string& folder, std::size_t id) -> std::optional<HttpResponse> {
        if (folder != "thumbnail" && folder != "picture") return std::nullopt;
        return HttpResponse{200, "image/jpeg", session.jpeg(id, folder == "picture" ? kEnlargedSide : kThumbnailSide)};
      }};
}

}  // namespace svmtool::server
