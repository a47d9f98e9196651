# content.dll, from the runtime's source package beside this folder, and from Debian's source
# packages, each in a folder of its name below LIBRARIES. OpenSSL is built there already.

cmake_minimum_required(VERSION 3.19)
project(content_windows C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_compile_options(-ffp-contract=off "-ffile-prefix-map=${LIBRARIES}/="
  "-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=")

set(ABSL_PROPAGATE_CXX_STD ON)
set(protobuf_BUILD_PROTOC_BINARIES OFF)
set(protobuf_BUILD_TESTS OFF)
set(protobuf_INSTALL OFF)
set(protobuf_WITH_ZLIB OFF)
# These are nghttp2's.
set(ENABLE_DOC OFF)
set(ENABLE_LIB_ONLY ON)
set(ENABLE_SHARED_LIB OFF)
set(ENABLE_STATIC_LIB ON)
set(HAVE_CLOCK_GETTIME 0)
foreach(name abseil nghttp2 protobuf utf8proc)
  add_subdirectory("${LIBRARIES}/${name}" ${name} EXCLUDE_FROM_ALL)
endforeach()

function(add_plain_library name folder)
  list(TRANSFORM ARGN PREPEND "${LIBRARIES}/${folder}/")
  file(GLOB sources ${ARGN})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC "${LIBRARIES}/${folder}")
endfunction()

add_plain_library(deflate libdeflate lib/crc32.c lib/utils.c lib/x86/cpu_features.c)
add_plain_library(xxhash xxhash xxhash.c)
add_plain_library(zstd libzstd/lib common/*.c compress/*.c decompress/*.c)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)

set(CONTENT_DEFLATE deflate)
set(CONTENT_UTF8PROC utf8proc)
set(CONTENT_XXHASH xxhash)
set(CONTENT_ZSTD zstd)
add_subdirectory(../content-runtime runtime)

add_custom_command(OUTPUT content/v1/content.pb.cc content/v1/content.pb.h
  COMMAND "${CMAKE_COMMAND}" -E make_directory content/v1
  COMMAND protoc "-I${CMAKE_SOURCE_DIR}" --cpp_out=lite:content/v1 content.proto
  DEPENDS content.proto)

add_library(content SHARED
  ../content.def
  content/v1/content.pb.cc
  @SOURCES@)
set_target_properties(content PROPERTIES PREFIX "")
target_compile_definitions(content PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
target_include_directories(content PRIVATE .)
target_include_directories(content SYSTEM PRIVATE "${CMAKE_BINARY_DIR}"
  "${CMAKE_BINARY_DIR}/nghttp2/lib/includes" "${LIBRARIES}/nghttp2/lib/includes"
  "${LIBRARIES}/openssl/include" "${LIBRARIES}/protobuf/src")
target_link_libraries(content PRIVATE content::runtime libprotobuf-lite nghttp2_static
  "${LIBRARIES}/openssl/libssl.a" "${LIBRARIES}/openssl/libcrypto.a" crypt32 ws2_32)
target_link_options(content PRIVATE -static -s -Wl,--gc-sections,--no-insert-timestamp)

foreach(target content content_runtime)
  target_include_directories(${target} SYSTEM PRIVATE "${LIBRARIES}/abseil")
  target_precompile_headers(${target} PRIVATE <absl/status/statusor.h> <absl/strings/str_cat.h>
    <algorithm> <chrono> <functional> <map> <memory> <mutex> <set> <thread>)
  # As in tools/bazel/rules.bzl, which has the reasons.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Werror -Wno-missing-field-initializers
    -Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overflow
    -Wno-stringop-overread)
endforeach()
