#pragma once

#include "server/site.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/painting.hpp"

// The two pages of `label`. Each of their calls is one member of a session. They keep references to their arguments.
namespace svmtool::server {

Page labelling_page(LabellingSession& session, const LabellingOptions& options);
Page painting_page(PaintingSession& session);

}  // namespace svmtool::server
