#include "mapping/lettering.hpp"

#include <pango/pangocairo.h>

#include <algorithm>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "platform/library.hpp"
#include "svmtool/names.hpp"

#define SVMTOOL_PANGO(name) SVMTOOL_FUNCTION(pango(), name)

namespace svmtool {
namespace {

/// It brings Cairo and GLib with it.
const Library& pango() {
  static const Library library("libpangocairo-1.0.so.0", "a legend with names that are not ASCII needs Pango: {}",
                               "install libpangocairo-1.0-0, or write the map as .tif");
  return library;
}

void letter_with_pango(const std::string& text, cv::Mat& ink) {
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      SVMTOOL_PANGO(cairo_image_surface_create_for_data)(ink.data, CAIRO_FORMAT_A8, ink.cols, ink.rows, ink.cols),
      SVMTOOL_PANGO(cairo_surface_destroy));
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen(SVMTOOL_PANGO(cairo_create)(surface.get()),
                                                         SVMTOOL_PANGO(cairo_destroy));
  const std::unique_ptr<PangoLayout, void (*)(void*)> layout(SVMTOOL_PANGO(pango_cairo_create_layout)(pen.get()),
                                                             SVMTOOL_PANGO(g_object_unref));
  const std::unique_ptr<PangoFontDescription, void (*)(PangoFontDescription*)> font(
      SVMTOOL_PANGO(pango_font_description_from_string)(fmt::format("Sans {}px", 5 * ink.rows / 8).c_str()),
      SVMTOOL_PANGO(pango_font_description_free));
  SVMTOOL_PANGO(pango_layout_set_font_description)(layout.get(), font.get());
  SVMTOOL_PANGO(pango_layout_set_text)(layout.get(), text.c_str(), -1);
  SVMTOOL_PANGO(pango_cairo_show_layout)(pen.get(), layout.get());
}

}  // namespace

cv::Mat lettering(const std::string& text, int height) {
  const std::string shown = printable(text);
  // Cairo wants rows of a multiple of four bytes.
  cv::Mat ink = cv::Mat::zeros(height, 4 * (static_cast<int>(shown.size()) * height / 4 + 1), CV_8U);
  if (std::ranges::all_of(shown, [](char c) { return c >= ' ' && c <= '~'; })) {
    cv::putText(ink, shown, {1, 7 * height / 12}, cv::FONT_HERSHEY_SIMPLEX, height / 46.0, 255,
                std::max(1, height / 26), cv::LINE_AA);
  } else {
    letter_with_pango(shown, ink);
  }
  return ink.colRange(0, std::max(1, cv::boundingRect(ink).br().x));
}

}  // namespace svmtool

#undef SVMTOOL_PANGO
