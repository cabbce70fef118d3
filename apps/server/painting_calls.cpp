#include <algorithm>
#include <array>

#include "server/calls.hpp"
#include "server/json_calls.hpp"
#include "svmtool/names.hpp"

namespace svmtool::server {
namespace {

Json painting_json(const PaintingSession& session) {
  const PaintingStatus status = session.status();
  const PaintingOptions& options = session.options();
  Json json{{"folder", as_utf8(options.folder)},
            {"masks", as_utf8(options.loading.regions.masks)},
            {"dots", options.loading.regions.dots},
            {"command", as_utf8(training_command(session))},
            {"can_undo", status.can_undo},
            {"can_redo", status.can_redo},
            {"classes", Json::array()},
            {"images", Json::array()}};
  for (const PaintingStatus::Class& one : status.classes)
    json["classes"].push_back(
        {{"value", one.value}, {"name", as_utf8(one.name)}, {"rgb", one.rgb}, {"marked", one.marked}});
  for (const PaintingStatus::Image& one : status.images)
    json["images"].push_back({{"name", as_utf8(one.name)}, {"marked", one.is_marked}});
  return json;
}

int mask_value(const Json& value) { return static_cast<int>(std::min<std::size_t>(whole_number(value), UINT16_MAX)); }

Stroke stroke_from(const Json& arguments) {
  Stroke stroke{whole_number(arguments.at("image")), mask_value(arguments.at("value")), arguments.at("radius")};
  for (const auto& [x, y] : arguments.at("points").get<std::vector<std::array<double, 2>>>())
    stroke.points.emplace_back(x, y);
  return stroke;
}

Json answer_painting_call(PaintingSession& session, const std::string& name, const Json& arguments) {
  if (name == "guess") {
    const auto guess = session.guess(whole_number(arguments.at("image")));
    return {{"totals", guess ? Json(guess->totals) : Json()}};
  }
  Json more = Json::object();
  if (name == "paint") {
    session.paint(stroke_from(arguments));
  } else if (name == "undo" || name == "redo") {
    more["image"] = name == "undo" ? session.undo() : session.redo();
  } else if (name == "name-class") {
    more["value"] =
        session.name_class(arguments.at("name"),
                           arguments.contains("value") ? std::optional(mask_value(arguments["value"])) : std::nullopt);
  } else if (name != "status") {
    return nullptr;
  }
  more.update(painting_json(session));
  return more;
}

std::optional<HttpResponse> painted_picture(PaintingSession& session, const std::string& folder, std::size_t id) {
  if (folder == "picture") return HttpResponse{200, "image/png", session.picture(id)};
  if (folder == "marks") return HttpResponse{200, "image/png", session.marks(id)};
  const auto guess = folder == "overlay" || folder == "doubt" ? session.guess(id) : nullptr;
  if (!guess) return std::nullopt;
  return HttpResponse{200, "image/png", folder == "overlay" ? guess->overlay : guess->doubt};
}

}  // namespace

Page painting_page(PaintingSession& session) {
  return {"paint.html",
          [&](const std::string& name, const std::string& body) {
            return answer_json(body,
                               [&](const Json& arguments) { return answer_painting_call(session, name, arguments); });
          },
          [&](const std::string& folder, std::size_t id) { return painted_picture(session, folder, id); }};
}

}  // namespace svmtool::server
