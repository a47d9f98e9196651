# After tools/install PREFIX: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(viewer CXX)

find_package(content REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
add_executable(viewer gpu_cache.cc main.cc renderer.cc stage.cc window.cc)
target_link_libraries(viewer content::client OpenGL::OpenGL SDL2 stb)
