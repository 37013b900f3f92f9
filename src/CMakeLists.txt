# One library a folder. Each links only the folders that it may use.
function(add_folder name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(lucida_${name} STATIC ${sources})
    target_link_libraries(lucida_${name} ${ARGN})
endfunction()

set(records ${PROJECT_SOURCE_DIR}/shaders/shared/records.h)
set(loaders ${generated}/shaders/shared/loaders.glsl)
add_custom_command(
    OUTPUT ${loaders}
    COMMAND ${LUCIDA_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/generate_loaders.py ${records} ${loaders}
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/generate_loaders.py ${records}
    VERBATIM)

add_folder(core PUBLIC glm::glm fmt::fmt Threads::Threads)
target_include_directories(lucida_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*)
cmake_path(GET LUCIDA_FONT PARENT_PATH font_dir)
embed(lucida_core embeddedFonts FILES ${LUCIDA_FONT} ROOTS ${font_dir})
embed(lucida_core embeddedShaders FILES ${shaders} ${loaders} ROOTS ${generated}/shaders ${PROJECT_SOURCE_DIR}/shaders)
embed(lucida_core embeddedAssets FILES ${assets} ROOTS ${PROJECT_SOURCE_DIR}/assets)

add_folder(scene PUBLIC lucida_core)
add_folder(bvh PUBLIC lucida_core)
add_folder(gl PUBLIC lucida_core glad PRIVATE OpenGL::EGL)
add_folder(io PUBLIC lucida_scene
              PRIVATE nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::stb PkgConfig::webp PkgConfig::draco
                      meshoptimizer::meshoptimizer)
add_folder(pack PUBLIC lucida_scene lucida_bvh)
add_folder(render PUBLIC lucida_pack lucida_gl)
add_folder(edit PUBLIC lucida_scene)
add_folder(viewer PUBLIC lucida_render lucida_io lucida_edit PRIVATE PkgConfig::imgui PkgConfig::stb glfw ${CMAKE_DL_LIBS})
add_folder(cli PUBLIC lucida_viewer PRIVATE nlohmann_json::nlohmann_json)

target_compile_definitions(lucida_viewer PRIVATE GLFW_INCLUDE_NONE)

add_executable(lucida cli/main.cpp)
target_link_libraries(lucida PRIVATE lucida_cli CLI11::CLI11)
target_compile_definitions(lucida PRIVATE LUCIDA_VERSION="${PROJECT_VERSION}")
