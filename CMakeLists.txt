cmake_minimum_required(VERSION 3.25)
project(Lucida VERSION 0.1.0 DESCRIPTION "A real-time progressive path tracer" LANGUAGES C CXX)

option(LUCIDA_VIEWER "Build the viewer; a server can do without it, GLFW and ImGui" ON)
option(LUCIDA_TESTS "Build the tests (needs the viewer)" ${LUCIDA_VIEWER})
option(LUCIDA_PYTHON_MODULE "Build the Python package (needs nanobind)" OFF)
option(LUCIDA_FUZZ "Build the libFuzzer targets in place of the tests (needs clang)" OFF)
set(LUCIDA_SANITIZERS "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")
option(LUCIDA_WERROR "Treat compiler warnings as errors" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one file, with precompiled headers, which is quicker" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The installed library is made of the same objects as the program, and shows only its own header.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(WIN32)
    enable_language(RC)
endif()
add_subdirectory(external)

if(MSVC)
    add_compile_options(/W4 /utf-8)
else()
    # GCC 12 misjudges std::string's own code under -Wrestrict (GCC bug 105329), and takes a batch's files for headers.
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-subobject-linkage>")
    # From GCC 13 on, a reference that a JsonNode returns into its document is taken for one into the node.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
    endif()
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endif()
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LUCIDA_WERROR})

if(LUCIDA_FUZZ)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link -fno-sanitize-recover=all)
    add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
    add_link_options(${sanitizers})
endif()

if(LUCIDA_SANITIZERS)
    add_compile_options(-g1 -D_GLIBCXX_ASSERTIONS -fsanitize=${LUCIDA_SANITIZERS} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${LUCIDA_SANITIZERS})
endif()

set(generated ${PROJECT_BINARY_DIR}/generated)

# Builds FILES into the target as a table like those of core/embedded.h, named by their paths below ROOTS.
function(embed target table)
    cmake_parse_arguments(PARSE_ARGV 2 the "" "" "FILES;ROOTS")
    set(script ${PROJECT_SOURCE_DIR}/scripts/embed.py)
    add_custom_command(
        OUTPUT ${generated}/${table}.cpp
        COMMAND ${LUCIDA_PYTHON} ${script} ${table} ${generated}/${table}.cpp ${the_FILES} --roots ${the_ROOTS}
        DEPENDS ${script} ${the_FILES}
        VERBATIM)
    target_sources(${target} PRIVATE ${generated}/${table}.cpp)
    set_source_files_properties(${generated}/${table}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
endfunction()

add_subdirectory(src)
if(NOT SKBUILD AND NOT WIN32)
    include(scripts/packaging/install.cmake)
endif()

if(LUCIDA_FUZZ)
    add_subdirectory(tests/fuzz)
elseif(LUCIDA_TESTS AND LUCIDA_VIEWER)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
