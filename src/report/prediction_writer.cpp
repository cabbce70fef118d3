#include "io/csv.hpp"
#include "tasks/table.hpp"

// Answers as lines. The task's AnswerFormat has the columns, to which the path and any failure are added here.
namespace svmtool {
namespace {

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

std::string csv_row(const AnswerFormat& format, const Answer& answer) {
  const std::optional<Error>& failure = answer.prediction.failure;
  const std::vector<std::string>& columns = format.csv_columns;
  std::vector<std::string> cells = failure ? std::vector<std::string>(columns.size() - 2) : format.csv_cells(answer);
  cells.insert(cells.begin(), answer.sample.name());
  cells.insert(cells.begin() + (std::ranges::find(columns, "error") - columns.begin()), failure ? failure->what() : "");
  return csv_line(cells);
}

}  // namespace

PredictionWriter::PredictionWriter(std::span<const std::string> classes, const Options& options)
    : task_(tasks().front()),
      format_(options.format),
      columns_(task_table().front()->answer_format(classes, options)) {}

PredictionWriter::PredictionWriter(const Model& model, const Options& options)
    : task_(&model.task()), format_(options.format), columns_(task_of(model).answer_format(model.classes(), options)) {}

std::string PredictionWriter::header() const {
  if (format_ == Format::Json) return "";
  if (format_ == Format::Csv) return csv_line(columns_->csv_columns);
  std::vector<std::string> titles(columns_->headings.size());
  std::ranges::transform(columns_->headings, titles.begin(), &AnswerFormat::Heading::title);
  return table_line(*columns_, titles, "path");
}

std::string PredictionWriter::line(const Answer& answer) const {
  const Prediction& prediction = answer.prediction;
  const std::optional<Error>& failure = prediction.failure;
  const bool suits_task = prediction.answer.index() == static_cast<std::size_t>(task_->targets) &&
                          (prediction.finding || prediction.tally) == task_->sees_images &&
                          prediction.tally.has_value() == task_->sees_pixels;
  if (!failure && !suits_task)
    throw UsageError("these answers need a writer that is made from the model that gave them");
  if (format_ == Format::Csv) return csv_row(*columns_, answer);
  if (format_ == Format::Json) {
    OrderedJson object = location_json(answer.sample);
    if (failure) object["error"] = as_utf8(failure->what());
    if (!failure) columns_->add_json(answer, object);
    return json_text(object);
  }
  if (!failure) return table_line(*columns_, columns_->table_cells(answer), answer.sample.name());
  std::vector<std::string> cells(columns_->headings.size(), "-");
  cells.front() = "(error)";
  return table_line(*columns_, cells, answer.sample.name() + ": " + failure->what());
}

}  // namespace svmtool
