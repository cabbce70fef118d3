find_path(mustache_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
target_include_directories(svmtool_core SYSTEM PRIVATE ${mustache_INCLUDE_DIR})

# The templates become string literals, so that an installed program needs no data files.
file(GLOB templates CONFIGURE_DEPENDS templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(template_entries "")
foreach(template IN LISTS templates)
  get_filename_component(name ${template} NAME)
  file(READ ${template} text)
  string(APPEND template_entries "      {\"${name}\", R\"template(${text})template\"},\n")
endforeach()
# A folder of its own keeps the literals out of this folder's unit: editing a template then recompiles only them.
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded/template_files.cpp)
configure_file(template_files.cpp.in ${embedded} @ONLY)

target_sources(svmtool_core PRIVATE
  audit_html.cpp confusion_figure.cpp cv_html.cpp error_figure.cpp eval_html.cpp gallery.cpp heat_map.cpp mustache.cpp
  outcome_galleries.cpp page.cpp reliability_figure.cpp search_figure.cpp thumbnail.cpp ${embedded})
