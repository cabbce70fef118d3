#include "svmtool/report/inspection/boundary_report.hpp"
#include "svmtool/report/table.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool {

std::string boundary_text(const Dataset& points, const DecisionMaps& plane) {
  Table table{{"kernel", "validation error %", "support vectors", "mistakes", "parameters"},
              "lrrrl",
              {},
              data_summary(points, plane.labels.classes.size())};
  for (const DecisionMap& map : plane.maps) {
    table.rows.push_back({std::string(map.chosen.kernel.type->name), percent(map.chosen.validation_error),
                          std::to_string(map.support_vectors.rows()), std::to_string(map.mistakes.size()),
                          parameter_ranges({&map.chosen, 1})});
  }
  return render(table, Format::Table);
}

}  // namespace svmtool
