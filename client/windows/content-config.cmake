# content::content is content.dll, with the C API. Put the DLL beside your program.

if(TARGET content::content)
  return()
endif()

get_filename_component(_content_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(content::content SHARED IMPORTED)
set_target_properties(content::content PROPERTIES
  IMPORTED_LOCATION "${_content_prefix}/bin/content.dll"
  IMPORTED_IMPLIB "${_content_prefix}/lib/content.lib"
  INTERFACE_INCLUDE_DIRECTORIES "${_content_prefix}/include")
