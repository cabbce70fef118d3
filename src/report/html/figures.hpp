#pragma once

#include <span>
#include <string>

#include "report/text/cv_wording.hpp"
#include "report/text/table.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/inspect.hpp"
#include "svmtool/matrix.hpp"

// The plots. The code works out where things go, and a template in templates/ draws them.
namespace svmtool {

struct Figure {
  std::string svg;  ///< Valid as a file, and inside an HTML page.
  Table numbers;    ///< What it shows, unrounded.
};

/// The validation and test error of each row, as bars with their deviations.
Figure error_figure(const CvReport& report);

/// The validation error of one row over its grid, averaged over the folds, with the points that they chose.
Figure search_figure(const CvReport& report, std::size_t row);

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least);

constexpr std::size_t kMostPlottedPoints = 3000;

/// A regression's predictions against the true values. Its numbers cover all outcomes, drawn or not.
Figure fit_figure(std::span<const Outcome> outcomes, std::span<const Sample> samples);

/// Accuracy against confidence.
Figure reliability_figure(std::span<const ReliabilityBin> bins);

/// The ROC curve, which `detection` must have, with a dot for the labels that were given.
Figure roc_figure(const Detection& detection);

constexpr std::size_t kMostClassesInHeatMap = 25;

/// The classes that `confusion_figure` draws, ascending: all if they fit, else those of the most frequent mistakes.
Indices heat_map_classes(const Confusion& confusion);

/// The HTML id to which a cell of the confusion heat map links.
std::string confusion_anchor(std::size_t label, std::size_t predicted);

enum class CellLinks { None, ToAnchors };

/// The confusion matrix as a heat map. Its numbers cover all classes, drawn or not.
Figure confusion_figure(const Confusion& confusion, std::span<const std::string> classes, CellLinks links);

/// A legend, and a panel for each kernel. It has no ids, so that several can be nested in one document.
std::string boundary_svg(const Features& points, const DecisionMaps& plane);

}  // namespace svmtool
