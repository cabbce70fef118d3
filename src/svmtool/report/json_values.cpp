#include "svmtool/report/json_values.hpp"

#include "svmtool/base/text.hpp"

namespace svmtool {

Json location_json(const std::string& path, std::size_t row) {
  if (path.empty() && row > 0) return {{"row", row}};
  Json location{{"path", as_utf8(path)}};
  if (!is_utf8(path)) location["path_base64"] = base64(path);
  return location;
}

Json names_json(std::span<const std::string> names) {
  Json list = Json::array();
  for (const std::string& name : names) list.push_back(as_utf8(name));
  return list;
}

Json skipped_json(std::span<const Skipped> skipped) {
  Json list = Json::array();
  for (const Skipped& file : skipped) {
    list.push_back(location_json(file.path));
    list.back()["reason"] = as_utf8(file.reason);
  }
  return list;
}

Json parameters_json(const Kernel& kernel, double cost) {
  Json parameters{{"C", cost}};
  for (const Parameter parameter : kernel.type->parameters()) {
    const double value = kernel.parameters[parameter];
    parameters[std::string(info(parameter).name)] =
        parameter == Parameter::Degree ? Json(static_cast<int>(value)) : Json(value);
  }
  return parameters;
}

Json confusion_json(const Confusion& confusion) {
  Json rows = Json::array();
  for (std::size_t i = 0; i < confusion.rows(); ++i)
    rows.push_back(std::vector(confusion.row(i).begin(), confusion.row(i).end()));
  return rows;
}

Json per_class_json(const Confusion& confusion, std::span<const std::string> classes) {
  Json per_class = Json::object();
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const ClassMetrics metrics = class_metrics(confusion, c);
    per_class[as_utf8(classes[c])] = {
        {"precision", metrics.precision}, {"recall", metrics.recall}, {"f1", metrics.f1}, {"support", metrics.support}};
  }
  return per_class;
}

void add_extractor_json(const FeatureSpace& space, Json& object) {
  if (!space.extractor) return;
  const auto range_json = [](const std::optional<IntensityRange>& range) {
    return range ? Json::array({range->low, range->high}) : Json();
  };
  const DecodeOptions& decode = space.extractor->decode;
  object["bins"] = space.extractor->bins;
  object["max_side"] = decode.max_side;
  object["range"] = range_json(decode.ranges.integer);
  object["float_range"] = range_json(decode.ranges.floating);
}

}  // namespace svmtool
