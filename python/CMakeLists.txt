# The package is laid out in this folder's build folder, where it can be imported, and installed from there by pip.
enable_language(C)
find_package(Python 3.10 COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
if(NOT Python_FOUND)
  oclreg_missing("Python 3.10 or later, with its headers, was not found")
endif()
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_cmake
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(nanobind_DIR "${nanobind_cmake}")
find_package(nanobind 3 CONFIG REQUIRED)

set(package "${CMAKE_CURRENT_BINARY_DIR}/oclreg")
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" oclreg/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${module}" "${CMAKE_CURRENT_BINARY_DIR}/${module}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${package}/bin" SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN oclreg ${sources})
target_include_directories(_core PRIVATE ../src)
target_compile_definitions(_core PRIVATE OCLREG_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE opencv_oclreg_io)
# Nearly all of the compiler's time goes into the headers.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5 LIBRARY_OUTPUT_DIRECTORY "${package}"
                                       INSTALL_RPATH "$ORIGIN/lib" INSTALL_RPATH_USE_LINK_PATH ON)
oclreg_configure_target(_core)

nanobind_add_stub(oclreg_python MODULE oclreg._core INCLUDE_PRIVATE OUTPUT "${package}/_core.pyi"
                  MARKER_FILE "${package}/py.typed" PYTHON_PATH "${CMAKE_CURRENT_BINARY_DIR}" DEPENDS _core)
add_executable(oclreg_launcher launcher.c)
set_target_properties(oclreg_launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(oclreg_python oclreg oclreg_launcher)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION . COMPONENT oclreg_python)
  install(FILES "${package}/_core.pyi" "${package}/py.typed" DESTINATION . COMPONENT oclreg_python)
  install(PROGRAMS $<TARGET_FILE:oclreg_launcher> DESTINATION "${SKBUILD_SCRIPTS_DIR}" RENAME oclreg COMPONENT oclreg_python)
endif()
