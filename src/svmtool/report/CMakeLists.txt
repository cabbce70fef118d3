add_subdirectory(inspection)
target_sources(svmtool_core PRIVATE class_tables.cpp cv_json.cpp cv_text.cpp cv_wording.cpp eval_json.cpp eval_text.cpp
                                    json_values.cpp model_json.cpp model_text.cpp prediction_writer.cpp table.cpp
                                    wording.cpp)
add_subdirectory(html)
