# content::runtime loads paks and loose roots. content::client adds the daemon, and is there only
# where gRPC is.

if(TARGET content::runtime)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)
find_dependency(Threads)
get_filename_component(_content_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

pkg_check_modules(CONTENT_RUNTIME_NEEDS REQUIRED IMPORTED_TARGET
  absl_statusor absl_strings absl_str_format absl_cord libcrypto libdeflate libutf8proc libxxhash libzstd)
add_library(content::runtime STATIC IMPORTED)
set_target_properties(content::runtime PROPERTIES
  IMPORTED_LOCATION "${_content_prefix}/lib/libcontent-runtime.a"
  IMPORTED_LINK_INTERFACE_LANGUAGES CXX
  INTERFACE_COMPILE_FEATURES cxx_std_20
  INTERFACE_INCLUDE_DIRECTORIES "${_content_prefix}/include"
  INTERFACE_LINK_LIBRARIES "PkgConfig::CONTENT_RUNTIME_NEEDS;Threads::Threads")

pkg_check_modules(CONTENT_CLIENT_NEEDS QUIET IMPORTED_TARGET grpc++ protobuf)
if(CONTENT_CLIENT_NEEDS_FOUND)
  add_library(content::client STATIC IMPORTED)
  set_target_properties(content::client PROPERTIES
    IMPORTED_LOCATION "${_content_prefix}/lib/libcontent-client.a"
    INTERFACE_LINK_LIBRARIES "content::runtime;$<LINK_ONLY:PkgConfig::CONTENT_CLIENT_NEEDS>")
endif()
