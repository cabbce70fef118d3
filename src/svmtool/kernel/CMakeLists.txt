file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
target_sources(svmtool_core PRIVATE block_weights.cpp definiteness.cpp gram.cpp grid.cpp kernel.cpp measure.cpp
                                    vector_math.cpp ${kernels})
