#include "io/csv.hpp"
#include "tasks/classes/task.hpp"

// Answers as lines. The head's AnswerFormat has the columns, to which the path and any failure are added here.
namespace svmtool {
namespace {

constexpr std::array kEvidenceColumns{"map", "peak_x", "peak_y", "explained"};

std::string table_line(const AnswerFormat& format, std::span<const std::string> cells, const std::string& path) {
  std::string line;
  for (std::size_t c = 0; c < format.headings.size(); ++c) {
    const AnswerFormat::Heading& heading = format.headings[c];
    const std::string padding(heading.width - std::min(heading.width, character_count(cells[c])), ' ');
    line += (heading.is_number ? padding + cells[c] : cells[c] + padding) + "  ";
  }
  line += printable(path);
  for (const std::string& rest : cells.subspan(format.headings.size())) line += "  " + rest;
  return line + '\n';
}

std::string evidence_cell(const Prediction& prediction, const Evidence& evidence) {
  const auto* labels = std::get_if<std::vector<ClassId>>(&prediction.answer);
  const char* meaning = std::holds_alternative<Estimate>(prediction.answer) ? ", of what raises the value"
                        : labels != nullptr && labels->empty()              ? ", for the likeliest label"
                                                                            : "";
  return fmt::format("peak at {},{}{}; {}", evidence.peak.x, evidence.peak.y, meaning, evidence_text(evidence.share));
}

std::string csv_row(const AnswerFormat& format, const Answer& answer, bool has_evidence, bool has_frames) {
  const std::optional<Error>& failure = answer.prediction.failure;
  const std::vector<std::string>& columns = format.csv_columns;
  std::vector<std::string> cells = failure ? std::vector<std::string>(columns.size() - 2) : format.csv_cells(answer);
  const Sample& sample = answer.sample;
  cells.insert(cells.begin(), has_frames && sample.time ? sample.path : sample.name());
  cells.insert(cells.begin() + (std::ranges::find(columns, "error") - columns.begin()), failure ? failure->what() : "");
  if (const std::optional<Evidence>& evidence = answer.prediction.evidence; has_evidence && evidence) {
    cells.insert(cells.end(), {answer.map, std::to_string(evidence->peak.x), std::to_string(evidence->peak.y),
                               exact(evidence->share)});
  } else if (has_evidence) {
    cells.resize(cells.size() + kEvidenceColumns.size());
  }
  if (has_frames)
    cells.insert(cells.begin() + 1, {sample.time ? std::to_string(sample.frame) : "", exact(sample.time)});
  return csv_line(cells);
}

}  // namespace

PredictionWriter::PredictionWriter(std::span<const std::string> classes, const Options& options)
    : format_(options.format), has_frames_(options.frames), columns_(class_format(classes, options)) {}

PredictionWriter::PredictionWriter(const Model& model, const Options& options)
    : format_(options.format),
      has_evidence_(options.evidence && gives_evidence(model)),
      has_frames_(options.frames),
      columns_(model.contents().head->answer_format(options)) {}

std::string PredictionWriter::header() const {
  if (format_ == Format::Json) return "";
  if (format_ == Format::Csv) {
    std::vector<std::string> names = columns_->csv_columns;
    if (has_evidence_) names.insert(names.end(), kEvidenceColumns.begin(), kEvidenceColumns.end());
    if (has_frames_) names.insert(names.begin() + 1, {"frame", "time"});
    return csv_line(names);
  }
  std::vector<std::string> titles(columns_->headings.size());
  std::ranges::transform(columns_->headings, titles.begin(), &AnswerFormat::Heading::title);
  return table_line(*columns_, titles, "path");
}

std::string PredictionWriter::line(const Answer& answer) const {
  const Prediction& prediction = answer.prediction;
  const std::optional<Error>& failure = prediction.failure;
  if (!failure && !columns_->accepts(prediction))
    throw UsageError("these answers need a writer that is made from the model that gave them");
  if (format_ == Format::Csv) return csv_row(*columns_, answer, has_evidence_, has_frames_);
  const Evidence* evidence = has_evidence_ && prediction.evidence ? &*prediction.evidence : nullptr;
  if (format_ == Format::Json) {
    OrderedJson object = location_json(answer.sample);
    if (failure) object["error"] = as_utf8(failure->what());
    if (!failure) columns_->add_json(answer, object);
    if (evidence != nullptr && !answer.map.empty()) object["map"] = as_utf8(answer.map);
    if (evidence != nullptr)
      object.update({{"peak", {{"x", evidence->peak.x}, {"y", evidence->peak.y}}}, {"explained", evidence->share}});
    return json_text(object);
  }
  if (!failure) {
    std::vector<std::string> cells = columns_->table_cells(answer);
    if (evidence != nullptr) cells.push_back(evidence_cell(prediction, *evidence));
    return table_line(*columns_, cells, answer.sample.name());
  }
  std::vector<std::string> cells(columns_->headings.size(), "-");
  cells.front() = "(error)";
  return table_line(*columns_, cells, answer.sample.name() + ": " + failure->what());
}

}  // namespace svmtool
