add_executable(bench_orbit EXCLUDE_FROM_ALL orbit.cpp)
target_link_libraries(bench_orbit PRIVATE lucida_viewer)

find_library(EMBREE NAMES embree4 embree3)
if(EMBREE)
    add_executable(bench_traversal EXCLUDE_FROM_ALL traversal.cpp)
    target_link_libraries(bench_traversal PRIVATE lucida_render lucida_io ${EMBREE})
endif()
