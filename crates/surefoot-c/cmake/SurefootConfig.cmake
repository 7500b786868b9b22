# find_package(Surefoot) gives the targets Surefoot::static and Surefoot::shared.
if(TARGET Surefoot::static)
  return()
endif()
get_filename_component(_surefoot "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

foreach(kind STATIC SHARED)
  string(TOLOWER ${kind} name)
  add_library(Surefoot::${name} ${kind} IMPORTED)
  set_target_properties(Surefoot::${name} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_surefoot}/include"
    IMPORTED_LOCATION "${_surefoot}/lib/${CMAKE_${kind}_LIBRARY_PREFIX}surefoot_c${CMAKE_${kind}_LIBRARY_SUFFIX}")
endforeach()
set_target_properties(Surefoot::shared PROPERTIES
  IMPORTED_NO_SONAME TRUE
  IMPORTED_IMPLIB "${_surefoot}/lib/surefoot_c.dll.lib")

# What Rust's standard library and the mesh decoder, which is C++, need of the system.
if(WIN32)
  target_link_libraries(Surefoot::static INTERFACE ntdll userenv ws2_32 bcrypt)
elseif(APPLE)
  target_link_libraries(Surefoot::static INTERFACE c++)
else()
  target_link_libraries(Surefoot::static INTERFACE stdc++ m pthread dl)
endif()
