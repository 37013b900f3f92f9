find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_DOMAIN lucida NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(_core PRIVATE lucida_api)
# The name of nanobind's own library depends on the ABI.
get_directory_property(runtime BUILDSYSTEM_TARGETS)
list(FILTER runtime INCLUDE REGEX "^nanobind")
set_target_properties(_core ${runtime} PROPERTIES UNITY_BUILD OFF)
set_target_properties(${runtime} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(${runtime} PRIVATE -w)

if(SKBUILD)
    install(TARGETS _core lucida DESTINATION lucida)
    if(LUCIDA_NOTICES)  # of the libraries that scripts/release links in
        install(DIRECTORY ${LUCIDA_NOTICES}/ DESTINATION lucida/notices)
    endif()
    return()
endif()

# The package as a wheel has it, for the tests.
set(package ${PROJECT_BINARY_DIR}/package/lucida)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS lucida/*.py)
foreach(file ${files} ${PROJECT_BINARY_DIR}/lucida)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
