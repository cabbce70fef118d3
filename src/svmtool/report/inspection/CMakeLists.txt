# The JSON files come last: in one unit, GCC would take a later Format::Json to shadow the type Json.
target_sources(svmtool_core PRIVATE audit_text.cpp boundary_svg.cpp boundary_text.cpp gram_file.cpp gram_text.cpp
                                    level_curves.cpp audit_json.cpp gram_json.cpp)
