# CPack runs this on the staged files, to give them the forms that Debian's policy asks for.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/z486xl)

# The licence's text is in /usr/share/common-licenses.
file(REMOVE ${doc}/LICENSE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright ${doc}/copyright NO_SOURCE_PERMISSIONS COPYONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${share}/lintian/overrides/z486xl
               NO_SOURCE_PERMISSIONS COPYONLY)
file(WRITE ${doc}/changelog "z486xl (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built from the sources of ${CPACK_PACKAGE_VERSION}.

 -- ${CPACK_PACKAGE_CONTACT}  ${CPACK_Z486XL_DATE}
")
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${doc}/changelog ${pages} COMMAND_ERROR_IS_FATAL ANY)

# Debian's zsh looks here.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND chmod -R u=rwX,go=rX ${share} COMMAND_ERROR_IS_FATAL ANY)
