# Install rules of the stand-alone build. Files refer to each other by relative paths, so the tree can be moved.
# The components are oclreg_libraries, oclreg_plugins, oclreg_command, oclreg_development and oclreg_manual.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# oclreg_install_path(<variable> <from> <to>): the way between two of the folders CMAKE_INSTALL_<name>.
function(oclreg_install_path variable from to)
  file(RELATIVE_PATH path "${CMAKE_INSTALL_FULL_${from}}" "${CMAKE_INSTALL_FULL_${to}}")
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

# oclreg_install_binary(<target> <component> <argument of install>...), if the options made that target.
function(oclreg_install_binary target component)
  if(TARGET ${target})
    # An OpenCV outside the system's folders is found where it was at build time.
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} ${ARGN} RUNTIME COMPONENT ${component}
            LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT ${component} NAMELINK_COMPONENT oclreg_development)
  endif()
endfunction()

set(libraries opencv_oclreg)
set(headers include/)
if(OCLREG_BUILD_IO)
  list(PREPEND libraries opencv_oclreg_io)
  list(APPEND headers modules/oclreg_io/include/)
endif()
foreach(library IN LISTS libraries)
  target_include_directories(${library} INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  oclreg_install_binary(${library} oclreg_libraries EXPORT oclregTargets)
endforeach()
if(TARGET opencv_oclreg_gdcm)
  install(TARGETS opencv_oclreg_gdcm RUNTIME DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT oclreg_plugins)
endif()
oclreg_install_binary(opencv_oclreg_imgcodecs oclreg_plugins)
if(TARGET oclreg)
  oclreg_install_path(bin_to_lib BINDIR LIBDIR)
  set_property(TARGET oclreg APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  oclreg_install_binary(oclreg oclreg_command)
endif()
install(DIRECTORY ${headers} TYPE INCLUDE COMPONENT oclreg_development)
install(DIRECTORY doc TYPE DOC COMPONENT oclreg_manual REGEX "Doxyfile|\\.dox$" EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT oclreg_manual)

# find_package(oclreg)
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/oclreg")
string(REGEX MATCH "^[0-9]+\\.[0-9]+" opencv_release "${OpenCV_VERSION}")
set(opencv_hint "")
if(OpenCV_FOUND)
  set(opencv_hint "${OpenCV_DIR}")
endif()
configure_file(cmake/oclregConfig.cmake.in package/oclregConfig.cmake @ONLY)
write_basic_package_version_file(package/oclregConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT oclregTargets NAMESPACE oclreg:: DESTINATION "${package}" COMPONENT oclreg_development)
install(FILES cmake/FindOpenCVModules.cmake "${PROJECT_BINARY_DIR}/package/oclregConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/oclregConfigVersion.cmake"
        DESTINATION "${package}" COMPONENT oclreg_development)

# pkg-config. It names OpenCV's core itself: opencv4.pc is often missing, and would link every module.
oclreg_install_path(lib_to_include LIBDIR INCLUDEDIR)
list(JOIN libraries " -l" library_flags)
list(JOIN OpenCV_INCLUDE_DIRS " -I" opencv_include_flags)
configure_file(cmake/oclreg.pc.in package/oclreg.pc.in @ONLY)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/package/$<CONFIG>/oclreg.pc" INPUT "${PROJECT_BINARY_DIR}/package/oclreg.pc.in")
install(FILES "${PROJECT_BINARY_DIR}/package/$<CONFIG>/oclreg.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT oclreg_development)
