#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace svmtool {

/// One line of `text` in any script, about `height` pixels high: 255 where there is ink, and 0 around it. Text that is
/// not ASCII needs Pango, which is loaded on first need, and the system's fonts.
cv::Mat lettering(const std::string& text, int height);

}  // namespace svmtool
