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

constexpr std::size_t kMostCards = 5000;
constexpr int kThumbnailSide = 384;
constexpr int kEnlargedSide = 2048;

Json cards_json(const std::vector<PictureCard>& cards) {
  Json list = Json::array();
  for (const PictureCard& card : cards) {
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
            {"pictures", status.pictures},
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

/// One call, with its arguments.
class Call {
 public:
  Call(LabellingSession& session, const Json& arguments) : session_(session), arguments_(arguments) {}

  /// Null for another kind of call.
  Json look(const std::string& name) {
    if (name == "cards") return cards_json(session_.cards(ids()));
    if (name == "next") return cards_json(session_.next(count()));
    if (name == "random") return cards_json(session_.next_random(count()));
    if (name == "alike") return cards_json(session_.look_alikes(whole_number(arguments_.at("id")), count()));
    if (name == "suspects") return cards_json(session_.suspects(count()));
    if (name == "skipped") return cards_json(session_.skipped(count()));
    if (name == "members")
      return cards_json(session_.members(class_name(arguments_.at("name")), arguments_.at("guessed"), count()));
    if (name != "groups") return nullptr;
    Json groups = Json::array();
    for (const LookAlikes& group : session_.groups(count()))
      groups.push_back({{"size", group.size}, {"cards", cards_json(group.typical)}});
    return groups;
  }

  /// Nothing for another kind of call.
  std::optional<LabellingSession::Edit> edit(const std::string& name) {
    if (name == "skip") return session_.skip(ids());
    if (name == "confirm") return session_.confirm(ids());
    if (name == "add-class") return session_.add_class(class_name(arguments_.at("name")));
    if (name == "rename-class")
      return session_.rename_class(class_name(arguments_.at("from")), class_name(arguments_.at("to")));
    if (name == "vanished") return session_.settle_vanished(arguments_.at("restore"));
    if (name == "undo") return session_.undo(whole_number(arguments_.at("edit")));
    if (name != "label") return std::nullopt;
    std::vector<LabellingSession::Answer> answers;
    for (const Json& answer : arguments_.at("labels"))
      answers.push_back({whole_number(answer.at("id")), class_name(answer.at("label"))});
    return session_.label(answers);
  }

 private:
  [[nodiscard]] std::size_t count() const { return std::min(whole_number(arguments_.at("count")), kMostCards); }

  [[nodiscard]] std::vector<PictureId> ids() const {
    std::vector<PictureId> found;
    for (const Json& id : arguments_.at("ids")) found.push_back(whole_number(id));
    return found;
  }

  /// The page knows a name that is not UTF-8 only as it is spelt out.
  std::string class_name(const Json& value) {
    std::string name = value;
    if (name.find("\\x") == std::string::npos) return name;
    if (classes_.empty()) classes_ = session_.status().classes;
    const auto same = std::ranges::find(classes_, name, [](const ClassProgress& one) { return as_utf8(one.name); });
    return same == classes_.end() ? name : same->name;
  }

  LabellingSession& session_;
  const Json& arguments_;
  std::vector<ClassProgress> classes_;
};

Json answer_call(LabellingSession& session, const LabellingOptions& options, const std::string& name,
                 const Json& arguments) {
  Call call(session, arguments);
  if (Json cards = call.look(name); !cards.is_null()) return cards;
  if (const auto edit = call.edit(name)) return {{"edit", *edit}};
  if (name == "save") {
    session.save();
  } else if (name != "status") {
    return nullptr;
  }
  return status_json(session.status(), options);
}

/// What the saved model makes of the `bytes` of an image file, as `predict` would answer.
Json try_picture(const LabellingOptions& options, const std::string& bytes) {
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
        if (name == "try") return answer_json("{}", [&](const Json& /*none*/) { return try_picture(options, body); });
        return answer_json(body, [&](const Json& arguments) { return answer_call(session, options, name, arguments); });
      },
      [&](const std::string& folder, std::size_t id) -> std::optional<HttpResponse> {
        if (folder != "thumbnail" && folder != "picture") return std::nullopt;
        return HttpResponse{200, "image/jpeg", session.jpeg(id, folder == "picture" ? kEnlargedSide : kThumbnailSide)};
      }};
}

}  // namespace svmtool::server
