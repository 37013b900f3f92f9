if(WIN32)
    set(other_platform "_posix|_egl")
    set(context_library opengl32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
else()
    set(other_platform "_windows|_wgl")
endif()

# A user's first picture waits for this build, so only the folders in which loading spends its time are optimised fully.
set(hot_folders core scene bvh pack)

# The other folders still get some optimisation, because the linker may choose their copies of the standard library's
# functions for the whole program. They share one precompiled header, which also imposes its level of optimisation.
function(compile_quickly target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
    if(NOT CMAKE_UNITY_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        return()
    elseif(target STREQUAL lucida_gl)
        target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json)
        target_precompile_headers(${target} PRIVATE <deque> <fstream> <future> <random> <set> <variant>
                                                    <fmt/format.h> <glm/glm.hpp> <nlohmann/json.hpp>)
    else()
        target_precompile_headers(${target} REUSE_FROM lucida_gl)
    endif()
endfunction()

# One library a folder. Each links only the folders that it may use.
function(add_folder name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "(/main|${other_platform})\\.cpp$")
    add_library(lucida_${name} STATIC ${sources})
    target_link_libraries(lucida_${name} ${ARGN})
    if(NOT name IN_LIST hot_folders)
        compile_quickly(lucida_${name})
    endif()
    # The macros of windows.h would reach the rest of a batch.
    list(FILTER sources INCLUDE REGEX "(_windows|_wgl)\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
endfunction()

set(records ${PROJECT_SOURCE_DIR}/shaders/shared/records.h)
set(loaders ${generated}/shaders/shared/loaders.glsl)
add_custom_command(
    OUTPUT ${loaders}
    COMMAND ${LUCIDA_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/generate_loaders.py ${records} ${loaders}
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/generate_loaders.py ${records}
    VERBATIM)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set(path_store ${generated}/shaders/transport/zero_path.glsl ${generated}/shaders/schedule/path_store.glsl)
add_custom_command(
    OUTPUT ${path_store}
    COMMAND ${LUCIDA_PYTHON} -B ${PROJECT_SOURCE_DIR}/scripts/generate_path_store.py ${PROJECT_SOURCE_DIR}/shaders ${generated}/shaders
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/generate_path_store.py ${shaders}
    VERBATIM)

add_folder(core PUBLIC glm::glm fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(lucida_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders)
target_include_directories(lucida_core SYSTEM PRIVATE ${LUCIDA_XXHASH})
file(GLOB_RECURSE assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*)
cmake_path(GET LUCIDA_FONT PARENT_PATH font_dir)
embed(lucida_core embeddedFonts FILES ${LUCIDA_FONT} ROOTS ${font_dir})
embed(lucida_core embeddedShaders FILES ${shaders} ${loaders} ${path_store} ROOTS ${generated}/shaders ${PROJECT_SOURCE_DIR}/shaders)
embed(lucida_core embeddedAssets FILES ${assets} ROOTS ${PROJECT_SOURCE_DIR}/assets)
file(GLOB importers CONFIGURE_DEPENDS importers/*.py)
embed(lucida_core embeddedImporters FILES ${importers} ROOTS ${CMAKE_CURRENT_SOURCE_DIR}/importers)

add_folder(scene PUBLIC lucida_core)
if(LUCIDA_OPENSUBDIV AND LUCIDA_OPENSUBDIV_HEADERS)
    target_include_directories(lucida_scene SYSTEM PRIVATE ${LUCIDA_OPENSUBDIV_HEADERS})
    target_link_libraries(lucida_scene PRIVATE ${LUCIDA_OPENSUBDIV})
    target_compile_definitions(lucida_scene PRIVATE LUCIDA_HAS_OPENSUBDIV=1)
else()
    message(STATUS "OpenSubdiv was not found, so models will not be subdivided")
endif()
add_folder(bvh PUBLIC lucida_core)
add_folder(gl PUBLIC lucida_core glad PRIVATE ${context_library})
if(NOT WIN32)
    target_include_directories(lucida_gl SYSTEM PRIVATE ${LUCIDA_EGL_HEADERS})
endif()
add_folder(io PUBLIC lucida_scene
              PRIVATE lucida_generate nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG JPEG::JPEG ZLIB::ZLIB
                      Stb::Stb PkgConfig::webp Draco::Draco
                      meshoptimizer::meshoptimizer)
add_folder(pack PUBLIC lucida_scene lucida_bvh)
add_folder(render PUBLIC lucida_pack lucida_gl)
add_folder(output PUBLIC lucida_render lucida_io PRIVATE nlohmann_json::nlohmann_json Stb::Stb)
add_folder(generate PUBLIC lucida_scene)
add_folder(edit PUBLIC lucida_scene)
add_folder(cli PUBLIC lucida_output lucida_generate PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11)
if(LUCIDA_VIEWER)
    add_folder(viewer PUBLIC lucida_output lucida_edit lucida_generate PRIVATE ImGui::ImGui)
    target_compile_definitions(lucida_viewer PRIVATE GLFW_INCLUDE_NONE)
    target_link_libraries(lucida_cli PUBLIC lucida_viewer)
    target_compile_definitions(lucida_cli PRIVATE LUCIDA_HAS_VIEWER=1)
endif()

target_compile_definitions(lucida_render PRIVATE LUCIDA_OIDN_FILE="$<IF:$<PLATFORM_ID:Windows>,bin/OpenImageDenoise.dll,lib/libOpenImageDenoise.so.2>")
target_compile_definitions(lucida_io PRIVATE LUCIDA_PYTHON_NAME="$<IF:$<PLATFORM_ID:Windows>,python,python3>")
target_compile_definitions(lucida_cli PRIVATE LUCIDA_VERSION="${PROJECT_VERSION}")

add_executable(lucida cli/main.cpp)
target_link_libraries(lucida PRIVATE lucida_cli)
if(WIN32)
    set(windows ${PROJECT_SOURCE_DIR}/scripts/windows)
    target_sources(lucida PRIVATE ${windows}/fast_gpu.c ${windows}/lucida.$<IF:$<CXX_COMPILER_ID:MSVC>,manifest,rc>)
    target_link_options(lucida PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/STACK:8388608,LINKER:--stack=8388608>)
endif()

file(GLOB library_sources CONFIGURE_DEPENDS library/*.cpp)
add_library(lucida_api OBJECT ${library_sources})
target_include_directories(lucida_api PUBLIC library)
target_link_libraries(lucida_api PRIVATE lucida_output lucida_edit nlohmann_json::nlohmann_json)
compile_quickly(lucida_api)
target_compile_definitions(lucida_api PRIVATE LUCIDA_VERSION="${PROJECT_VERSION}")

add_library(lucida_library SHARED)
add_library(Lucida::Lucida ALIAS lucida_library)
target_link_libraries(lucida_library PRIVATE lucida_api)
target_compile_features(lucida_library INTERFACE cxx_std_17)
target_sources(lucida_library PUBLIC FILE_SET HEADERS BASE_DIRS library FILES library/lucida/lucida.h)
set_target_properties(lucida_library PROPERTIES OUTPUT_NAME lucida EXPORT_NAME Lucida VERSION ${PROJECT_VERSION} SOVERSION 0)

if(LUCIDA_PYTHON_MODULE)
    add_subdirectory(python)
endif()
