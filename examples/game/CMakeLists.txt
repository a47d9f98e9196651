# After tools/install PREFIX: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(game CXX)

find_package(content REQUIRED)
add_executable(game main.cc)
target_link_libraries(game content::client)
