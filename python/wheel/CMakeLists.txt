# What only the portable wheel needs: see scripts/build_wheel.sh.

# auditwheel bundles what is linked, and libcurl is loaded on first need. So this library of nothing links it, and is
# loaded in its place. It lies where auditwheel puts the others.
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(svmtool-curl MODULE ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
target_link_libraries(svmtool-curl PRIVATE -Wl,--no-as-needed ${curl_LINK_LIBRARIES})
install(TARGETS svmtool-curl DESTINATION svmtool.libs ${component})

# Two of Debian's libraries link one that cannot come along. auditwheel is shown these in their place.
add_library(without_jbig SHARED without_jbig.cpp)
set_target_properties(without_jbig PROPERTIES OUTPUT_NAME jbig SOVERSION 0 CXX_VISIBILITY_PRESET default)
add_library(without_glx SHARED without_glx.cpp)
set_target_properties(without_glx PROPERTIES OUTPUT_NAME GLX SOVERSION 0 CXX_VISIBILITY_PRESET default)

add_custom_target(svmtool_wheel DEPENDS svmtool svmtool_python svmtool-curl without_jbig without_glx)
