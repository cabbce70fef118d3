target_sources(svmtool_core PRIVATE container.cpp csv_reader.cpp csv_writer.cpp file_bytes.cpp input_file.cpp
                                    line_reader.cpp npy.cpp output_file.cpp sorted_copies.cpp)
target_link_libraries(svmtool_core PUBLIC nlohmann_json::nlohmann_json)
