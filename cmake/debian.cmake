# SPDX-License-Identifier: GPL-2.0-only
#
# The Debian package. cmake/package builds it, and adds the dependencies from packages.sh.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ns3-fault-tolerance)
set(CPACK_PACKAGE_VERSION ${ft_version})
set(CPACK_PACKAGE_CONTACT "The fault-tolerance project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "ns-3 module for failure detection, consensus and leader election")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Runs the protocols on packet-level networks under a schedule of faults, and
checks what they promise against the ground truth. This package has the
programs, the library with its headers and CMake files, and the Python package.")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${ft_dir}/cmake/debian/postinst ${ft_dir}/cmake/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
