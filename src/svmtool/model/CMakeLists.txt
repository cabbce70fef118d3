target_sources(svmtool_core PRIVATE calibration.cpp input_prediction.cpp model_file.cpp predictor.cpp)
