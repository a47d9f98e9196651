cmake_minimum_required(VERSION 3.16)
project(content_runtime CXX)

set(CONTENT_SYSTEM_FILE "" CACHE FILEPATH "Your own definitions of content/base/system.h")

add_library(content_runtime STATIC
  @SOURCES@)
add_library(content::runtime ALIAS content_runtime)
target_compile_features(content_runtime PUBLIC cxx_std_20)
target_include_directories(content_runtime PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")

if(CONTENT_SYSTEM_FILE)
  target_sources(content_runtime PRIVATE "${CONTENT_SYSTEM_FILE}")
elseif(WIN32)
  target_sources(content_runtime PRIVATE content/base/system_windows.cc)
  target_compile_definitions(content_runtime PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  target_link_libraries(content_runtime PRIVATE bcrypt)
else()
  find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
  target_sources(content_runtime PRIVATE content/base/system_posix.cc)
  target_link_libraries(content_runtime PRIVATE OpenSSL::Crypto)
endif()

find_package(Threads REQUIRED)
if(NOT TARGET absl::statusor)
  find_package(absl REQUIRED)
endif()
target_link_libraries(content_runtime
  PUBLIC absl::statusor absl::strings
  PRIVATE absl::cord absl::str_format Threads::Threads)

# CONTENT_<name> may name a target of your own. Otherwise the library is looked for.
function(content_use name library header)
  if(NOT TARGET "${CONTENT_${name}}")
    find_library(CONTENT_${name} ${library})
    find_path(CONTENT_${name}_INCLUDE ${header})
    if(NOT CONTENT_${name} OR NOT CONTENT_${name}_INCLUDE)
      message(FATAL_ERROR "Install ${library}, or set CONTENT_${name} to your target for it")
    endif()
    target_include_directories(content_runtime SYSTEM PRIVATE "${CONTENT_${name}_INCLUDE}")
  endif()
  target_link_libraries(content_runtime PRIVATE "${CONTENT_${name}}")
endfunction()

content_use(DEFLATE deflate libdeflate.h)
content_use(UTF8PROC utf8proc utf8proc.h)
content_use(XXHASH xxhash xxhash.h)
content_use(ZSTD zstd zstd.h)
