#include <string>

#include "binding.hpp"
#include "svmtool/error.hpp"

NB_MODULE(_core, core) {
  using namespace svmtool::python;
  core.attr("release") = std::string(svmtool::release());
  bind_errors(core);
  bind_monitor(core);
  bind_options(core);
  bind_data(core);
  bind_models(core);
  bind_pixels(core);
  bind_assessment(core);
}
