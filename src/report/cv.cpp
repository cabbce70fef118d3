#include "report/cv.hpp"

#include "report/parts.hpp"
#include "svmtool/report.hpp"

namespace svmtool {
namespace {

CvReport checked_report(const Features& data, const CvResult& result) {
  if (std::ranges::count(result.verdict.level, result.best) + std::ranges::count(result.verdict.beaten, result.best) >
      0)
    throw UsageError("the verdict is about another row than the best");
  require_own_data(result.folds && result.best < result.rows.size() && result.rows.size() == result.folds->rows.size());
  const CvReport report{data, result};
  const std::size_t samples = data.samples.size() - report.folds.grouping.contradicted;
  require_own_data(report.best.outcomes.size() == samples * result.options.repeats);
  return report;
}

std::string chosen_parameters(const CvTrial& row) {
  std::vector<GridPoint> points(row.folds.size());
  std::ranges::transform(row.folds, points.begin(), [](const FoldResult& fold) { return fold.search.chosen(); });
  return parameter_ranges(points);
}

/// Adds the error table, and the same with every digit as the document's numbers.
void add_error_table(const CvReport& report, Document& document) {
  const ErrorUnit& unit = report.task.unit;
  const auto with_deviation = [&](const MeanAndDeviation& error) {
    return unit.text(error.mean) + " ± " +
           (unit.is_share ? percent(error.deviation, 2) : number_to(error.deviation, error.mean));
  };
  Table table{{"features", "kernel", "validation " + unit.title(), "test " + unit.title()}};
  Table& numbers = document.numbers = error_numbers(report.result);
  for (const CvRow& row : report.result.rows)
    table.rows.push_back(
        {row.features, row.kernel, with_deviation(row.validation_error), with_deviation(row.test_error)});
  for (const TaskTraits::Score& score : report.task.scores) {
    table.header.emplace_back(score.title);
    numbers.header.emplace_back(score.key);
    for (std::size_t r = 0; r < table.rows.size(); ++r) {
      const double value = report.result.rows[r].metrics.figures.at(score.key);
      table.rows[r].push_back(score.text(value));
      numbers.rows[r].push_back(exact(value));
    }
  }
  table.alignment = "ll" + std::string(table.header.size() - 2, 'r') + 'l';
  table.header.emplace_back("chosen parameters");
  numbers.header.insert(numbers.header.end(), {"best", "parameters"});
  for (std::size_t r = 0; r < table.rows.size(); ++r) {
    table.rows[r].push_back(chosen_parameters(report.folds.rows[r]));
    numbers.rows[r].insert(numbers.rows[r].end(), {r == report.result.best ? "true" : "false", table.rows[r].back()});
  }
  table.highlighted = report.result.best;
  document.add(table);
}

void add_next_steps(const CvReport& report, std::span<const std::string> data_words, Document& document) {
  const std::string colour = colour_alone_text(report.data.space);
  const bool is_for_paper = document.format != Format::Table && !document.is_illustrated();
  document.section("What to do next", "", Section::NextSteps);
  if (!colour.empty() && !is_for_paper) document.add(Paragraph{colour});
  if (report.result.options.curve) {
    describe_curve(report, document);
  } else if (!report.best.folds.front().tuning) {
    document.illustrate(
        [] { return Paragraph{"To see whether more labels would help, run this again with --curve."}; });
  }
  if (*report.task.caution != '\0' && report.data.space.extractor && !report.data.has_regions())
    document.illustrate([&] { return Paragraph{report.task.caution}; });
  document.illustrate([] { return Paragraph{"To train this model on all the data:"}; });
  document.add(ShellCommand{"To train it", train_command(report, data_words)});
}

Document cv_document(const CvReport& report, Format format, std::span<const std::string> data_words) {
  const std::size_t best = report.result.best;
  Document document{format, "Cross-validation",
                    report.row_name(best) + ", the best of those compared, trained anew in each fold", &report.data};
  document.sections = {{"Errors",
                        "The validation error chose the parameters and the best row. The test error is the one to "
                        "quote. Both are the mean ± the standard deviation over the folds."}};
  document.illustrate([&] {
    return Paragraph{report.task.outlook(report.data, report.best, report.result.rows[best].test_error.mean,
                                         report.task.interval_of(report.best.outcomes, report.folds.units)),
                     Paragraph::Headline};
  });
  document.add(Paragraph{run_text(report), Paragraph::Note});
  document.add(Paragraph{kept_together_text(report), Paragraph::Note});
  add_error_table(report, document);
  document.illustrate([&] { return error_plot(report); });
  document.add(Paragraph{verdict_text(report), Paragraph::Headline});

  report.task.describe(report.data, report.best, report.row_name(best), document);

  document.section("The parameter search",
                   "The mean over the folds; darker is better. A framed cell was chosen by at least one fold. A "
                   "parameter that follows the scale of the data, such as sigma, is shown as its mean too.");
  document.illustrate([&] { return search_plot(report, best); });
  for (std::size_t row = 0; row < report.result.rows.size(); ++row) {
    if (row != best) document.illustrate([&] { return search_plot(report, row); });
  }
  add_next_steps(report, data_words, document);
  return document;
}

}  // namespace

std::string report(const Features& data, const CvResult& result, Format format,
                   const std::vector<std::string>& data_words) {
  require_format(format, kAllButSvg, "cross-validation");
  const CvReport whole = checked_report(data, result);
  return format == Format::Json ? cv_json(whole) : render(cv_document(whole, format, data_words));
}

std::vector<Output> figure_files(const Features& data, const CvResult& result) {
  return figure_files(cv_document(checked_report(data, result), Format::Svg, {}));
}

}  // namespace svmtool
