target_sources(svmtool_core PRIVATE comparison.cpp confusion.cpp cross_validation.cpp model_evaluation.cpp
                                    outcome.cpp reliability.cpp)
target_link_libraries(svmtool_core PRIVATE Eigen3::Eigen)
