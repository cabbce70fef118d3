target_sources(svmtool_core PRIVATE block_solver.cpp cost_path.cpp dual.cpp kernel_rows.cpp libsvm.cpp one_vs_rest.cpp
                                    row_sums.cpp smo.cpp)
target_link_libraries(svmtool_core PRIVATE system::svm)
