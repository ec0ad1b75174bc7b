# `cpack` makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The oclreg project" CACHE STRING "The Maintainer field of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION "\
Aligns and resamples 2D and 3D images, such as CT, MRI and photographs. This
package has the oclreg command, the OpenCV modules, and their headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps sees neither that our headers include OpenCV's, nor that OpenCV opens libOpenCL.so at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopencv-core-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ocl-icd-opencl-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS opencl-icd)
include(CPack)
