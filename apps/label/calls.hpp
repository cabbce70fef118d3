#pragma once

#include <string>

#include "label/http.hpp"
#include "svmtool/labelling.hpp"

namespace svmtool::label {

/// Answers the page's call `name`, whose arguments are the JSON object `body`. Each is one member of the session. An
/// error becomes an answer too.
HttpResponse answer_call(LabellingSession& session, const LabellingOptions& options, const std::string& name,
                         const std::string& body);

}  // namespace svmtool::label
