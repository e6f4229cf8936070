# The .deb that tools/package builds: the program, the library and its headers in one.

set(Z486XL_MAINTAINER "z486xl maintainers <z486xl@example.org>"
    CACHE STRING "Whom the Debian package names as its maintainer")

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT ${Z486XL_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION "\
z486xl emulates the z486 XL, an FPGA PC, by the clocks of its RTL. It boots
DOS disk images, shows where the pipelines stall, and replays Glide traces.

The package also holds libz486xl and its headers, with which a test bench can
use the Voodoo as a reference model.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/policy.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION otherosfs)
# dpkg-shlibdeps adds the libraries that this build links to.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, innoextract, xdg-utils")
# It cannot see those that are loaded on demand.
get_property(on_demand GLOBAL PROPERTY Z486XL_LIBRARIES_ON_DEMAND)
list(REMOVE_DUPLICATES on_demand)
list(TRANSFORM on_demand PREPEND "*/")
execute_process(COMMAND dpkg-query --search ${on_demand} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REGEX REPLACE ":[^\n]*\n" ";" owners "${owners}")
list(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ${owners})
list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(control ${CMAKE_CURRENT_BINARY_DIR}/debian)
file(CONFIGURE OUTPUT ${control}/shlibs CONTENT "libz486xl 0 z486xl (>= ${PROJECT_VERSION})\n")
file(CONFIGURE OUTPUT ${control}/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

string(TIMESTAMP CPACK_Z486XL_DATE "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
