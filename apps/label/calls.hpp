#pragma once

#include "label/site.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/painting.hpp"

// The two pages of `label`. Each of their calls is one member of a session. They keep references to their arguments.
namespace svmtool::label {

Page labelling_page(LabellingSession& session, const LabellingOptions& options);
Page painting_page(PaintingSession& session);

}  // namespace svmtool::label
