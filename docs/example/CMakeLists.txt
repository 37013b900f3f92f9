cmake_minimum_required(VERSION 3.23)
project(Example LANGUAGES CXX)

find_package(Lucida 0.1 REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE Lucida::Lucida)
