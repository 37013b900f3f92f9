find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
list(FILTER sources EXCLUDE REGEX "/library_test\\.cpp$")
add_executable(lucida_tests ${sources})
set_target_properties(lucida_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
target_include_directories(lucida_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lucida_tests PRIVATE lucida_viewer GTest::gtest nlohmann_json::nlohmann_json PkgConfig::webp
                                           OpenEXR::OpenEXR PNG::PNG ImGui::ImGui Draco::Draco Stb::Stb meshoptimizer::meshoptimizer)
target_precompile_headers(lucida_tests PRIVATE <gtest/gtest.h> <glm/glm.hpp> <filesystem> <random>)
# Optimising the tests would double the time of a build and save nothing.
target_compile_options(lucida_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
file(GLOB released CONFIGURE_DEPENDS released/*)
embed(lucida_tests releasedFiles FILES ${released} ROOTS ${CMAKE_CURRENT_SOURCE_DIR}/released)
add_dependencies(lucida_tests lucida)

include(GoogleTest)
gtest_discover_tests(lucida_tests TEST_FILTER "-*Window.*" DISCOVERY_MODE PRE_TEST)

find_package(OpenGL REQUIRED COMPONENTS OpenGL)
add_executable(library_tests library/library_test.cpp)
target_link_libraries(library_tests PRIVATE Lucida::Lucida GTest::gtest_main OpenGL::EGL OpenGL::OpenGL)
gtest_discover_tests(library_tests DISCOVERY_MODE PRE_TEST)

if(LUCIDA_PYTHON_MODULE)
    add_test(NAME Python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(Python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/package)
endif()

add_test(NAME SceneFormatPage COMMAND ${LUCIDA_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/update_scene_keys.py $<TARGET_FILE:lucida> --check)

add_test(NAME Slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/system/slurm $<TARGET_FILE:lucida>)
set_tests_properties(Slurm PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400)

add_test(NAME Zink COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/system/zink ${PROJECT_BINARY_DIR})
set_tests_properties(Zink PROPERTIES SKIP_RETURN_CODE 77)

# The window tests spend much of their time compiling kernels on one core, so they run in two halves, each on a display
# of its own. CTest looks xvfb-run up when it runs, so it may be installed after configuring.
function(add_window_tests name first_display filter)
    add_test(NAME ${name} COMMAND xvfb-run -n ${first_display} -a -s "-screen 0 1280x720x24 -noreset"
                                  $<TARGET_FILE:lucida_tests> --gtest_filter=${filter})
    # They take longest, so their cost makes them start first.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT LUCIDA_TEST_DISPLAY=1 COST 1000)
endfunction()
add_window_tests(Window 100 "*Window.*-StudioWindow.*")
add_window_tests(StudioWindow 200 "StudioWindow.*")

add_executable(print_shader print_shader.cpp)
target_link_libraries(print_shader PRIVATE lucida_render)
