# Finds or generates each dependency. Nothing here is copied code.

find_package(Threads REQUIRED GLOBAL)
find_package(glm REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(nlohmann_json 3.10 REQUIRED GLOBAL)
find_package(CLI11 REQUIRED GLOBAL)
find_package(OpenEXR 3 REQUIRED GLOBAL)
find_package(PNG REQUIRED GLOBAL)
find_package(JPEG REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
find_package(meshoptimizer REQUIRED GLOBAL)
if(NOT WIN32)
    find_path(LUCIDA_EGL_HEADERS EGL/egl.h REQUIRED DOC "The library itself is found at run time")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET GLOBAL libwebp)

# Draco's own files for CMake and pkg-config are broken in one way or another on each system.
find_path(LUCIDA_DRACO_HEADERS draco/compression/decode.h REQUIRED)
find_library(LUCIDA_DRACO draco REQUIRED)
add_library(Draco::Draco INTERFACE IMPORTED GLOBAL)
target_include_directories(Draco::Draco INTERFACE ${LUCIDA_DRACO_HEADERS})
target_link_libraries(Draco::Draco INTERFACE ${LUCIDA_DRACO})

# Debian compiles stb into a library. Elsewhere it is only headers, as its author has it.
pkg_check_modules(stb QUIET IMPORTED_TARGET GLOBAL stb)
if(stb_FOUND AND stb_LINK_LIBRARIES)
    add_library(Stb::Stb ALIAS PkgConfig::stb)
else()
    find_path(LUCIDA_STB_HEADERS stb_image.h PATH_SUFFIXES stb REQUIRED)
    foreach(part image image_write rect_pack truetype)
        string(TOUPPER ${part} upper)
        file(CONFIGURE OUTPUT stb_${part}.c CONTENT "#define STB_${upper}_IMPLEMENTATION\n#include <stb_${part}.h>\n")
        list(APPEND stb_sources ${CMAKE_CURRENT_BINARY_DIR}/stb_${part}.c)
    endforeach()
    add_library(stb STATIC ${stb_sources})
    set_target_properties(stb PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    target_include_directories(stb SYSTEM PUBLIC ${LUCIDA_STB_HEADERS})
    add_library(Stb::Stb ALIAS stb)
endif()

# Dear ImGui has no build of its own, so each system packages it in another way. It must have its backends for GLFW
# and OpenGL 3.
if(LUCIDA_VIEWER)
    find_package(glfw3 3.3 REQUIRED GLOBAL)
    find_path(LUCIDA_IMGUI_HEADERS imgui.h PATH_SUFFIXES imgui REQUIRED)
    find_path(LUCIDA_IMGUI_BACKENDS imgui_impl_glfw.h HINTS ${LUCIDA_IMGUI_HEADERS} PATH_SUFFIXES backends REQUIRED)
    find_library(LUCIDA_IMGUI imgui REQUIRED)
    add_library(ImGui::ImGui INTERFACE IMPORTED GLOBAL)
    target_include_directories(ImGui::ImGui INTERFACE ${LUCIDA_IMGUI_HEADERS} ${LUCIDA_IMGUI_BACKENDS})
    target_link_libraries(ImGui::ImGui INTERFACE ${LUCIDA_IMGUI} Stb::Stb glfw)
endif()

# Optional, as not every system packages it. Its own CMake files ask for libraries that only its GPU half needs.
find_path(LUCIDA_OPENSUBDIV_HEADERS opensubdiv/far/primvarRefiner.h)
find_library(LUCIDA_OPENSUBDIV osdCPU)

# xxHash is used as a header alone.
find_path(LUCIDA_XXHASH xxhash.h REQUIRED)

find_file(LUCIDA_FONT DejaVuSans.ttf REQUIRED
          PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/TTF fonts
          DOC "The panel's font, which is built into the program")

# The first Python on the PATH is often not the one that the system's glad package belongs to.
function(imports_glad result candidate)
    execute_process(COMMAND ${candidate} -c "import glad" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(LUCIDA_PYTHON NAMES ${Python_EXECUTABLE} python3 python VALIDATOR imports_glad REQUIRED DOC "A Python with glad 2")

set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
    COMMAND ${LUCIDA_PYTHON} -m glad --quiet --reproducible --api gl:core=4.3
            --extensions GL_ARB_shader_ballot,GL_ARB_gpu_shader_int64,GL_ARB_robustness,GL_ARB_parallel_shader_compile
            --out-path ${glad_dir} c
    COMMENT "Generating the OpenGL loader"
    VERBATIM)
add_library(glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
