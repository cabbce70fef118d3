target_sources(svmtool_core PRIVATE audit_report.cpp boundary_report.cpp boundary_svg.cpp gram_file.cpp gram_report.cpp
                                    level_curves.cpp)
