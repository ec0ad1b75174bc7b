# Settings that oclreg's targets have in both builds.
option(OCLREG_UNITY "Compile the C++ files of each folder as one file, which makes a full build faster" OFF)
option(OCLREG_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${OCLREG_WERROR}>:-Werror>)

# oclreg_configure_target(<target>): call it before generated sources are added.
function(oclreg_configure_target target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  if(OCLREG_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "_[23]d\\.cpp$") # These define DIM.
    foreach(source IN LISTS sources)
      get_filename_component(folder "${source}" ABSOLUTE)
      get_filename_component(folder "${folder}" DIRECTORY)
      get_filename_component(folder "${folder}" NAME)
      string(MAKE_C_IDENTIFIER "${folder}" group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
    endforeach()
  endif()
endfunction()

# oclreg_configure_library(<target>): the same, for a library that exports cv::oclreg and nothing else.
function(oclreg_configure_library target)
  oclreg_configure_target(${target})
  target_compile_features(${target} INTERFACE cxx_std_17)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
  endif()
endfunction()

# oclreg_publish_library(<target> <name>) offers a library of the stand-alone build, with the headers in its folder's
# include/, as oclreg::<name>. Before 1.0, each minor version has its own ABI.
function(oclreg_publish_library target name)
  add_library(oclreg::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  target_compile_definitions(${target} PRIVATE CVAPI_EXPORTS)
  # Without a build type, CMake does not optimise. The type is a parent project's to choose, so it is left as it is.
  target_compile_options(${target} PRIVATE "$<$<STREQUAL:$<CONFIG>,>:-O3>")
endfunction()
