svmtool_add_tests(features feature_set_test.cpp invariance_test.cpp known_images_test.cpp plain.cpp plain_test.cpp)
