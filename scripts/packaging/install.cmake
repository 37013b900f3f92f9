# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The program writes its own reference, from the tables that it reads arguments and scenes with.
add_custom_command(
    OUTPUT ${generated}/lucida.1.gz ${generated}/scene.schema.json
    COMMAND lucida manual > ${generated}/lucida.1
    COMMAND gzip -9nf ${generated}/lucida.1
    COMMAND lucida schema > ${generated}/scene.schema.json
    DEPENDS lucida
    VERBATIM)
add_custom_target(reference ALL DEPENDS ${generated}/lucida.1.gz ${generated}/scene.schema.json)

install(TARGETS lucida)
install(TARGETS lucida_library EXPORT Lucida FILE_SET HEADERS)
install(PROGRAMS scripts/lucida-slurm TYPE BIN)
install(FILES ${generated}/lucida.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/lucida)
install(FILES scripts/packaging/lucida.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES scripts/packaging/lucida.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lucida)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lucida)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Lucida)
install(EXPORT Lucida NAMESPACE Lucida:: FILE LucidaConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${generated}/LucidaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/LucidaConfigVersion.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lucida)
set(CPACK_PACKAGE_CONTACT "The Lucida project" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Renders scenes and 3D models, in a window or without a display.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# These are loaded while it runs, so no scan of the program finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1, libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, slurm-client")
include(CPack)
