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
find_package(glfw3 3.3 REQUIRED GLOBAL)
find_package(meshoptimizer REQUIRED GLOBAL)
if(NOT WIN32)
    find_package(OpenGL REQUIRED COMPONENTS EGL GLOBAL)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET GLOBAL libwebp)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET GLOBAL draco)

# Optional, as not every system packages it. Its own CMake files ask for libraries that only its GPU half needs.
find_path(LUCIDA_OPENSUBDIV_HEADERS opensubdiv/far/primvarRefiner.h)
find_library(LUCIDA_OPENSUBDIV osdCPU)

# xxHash is used as a header alone.
find_path(LUCIDA_XXHASH xxhash.h REQUIRED)

find_file(LUCIDA_FONT DejaVuSans.ttf PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/TTF fonts REQUIRED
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
            --extensions GL_ARB_shader_ballot,GL_ARB_gpu_shader_int64,GL_ARB_robustness --out-path ${glad_dir} c
    COMMENT "Generating the OpenGL loader"
    VERBATIM)
add_library(glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
