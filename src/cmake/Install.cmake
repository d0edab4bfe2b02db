# What `cmake --install` and `cpack` deliver. Nothing installed names the prefix, so it can move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# A game is built as forage is: fused multiply-adds would make its scores depend on the CPU.
set(game_options -ffp-contract=off)
if(FORAGE_SANITIZE)
  set(game_link_options -fsanitize=address,undefined)
  target_link_options(forage_library INTERFACE ${game_link_options})
endif()
target_compile_options(forage_library INTERFACE ${game_options})
target_compile_features(forage_library INTERFACE c_std_11)
target_include_directories(forage_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
add_library(forage::forage ALIAS forage_library)

# Static libraries' symbols stay inside, and libraries that are never called are not loaded.
target_link_options(forage_library PRIVATE LINKER:--exclude-libs,ALL)
foreach(target IN ITEMS forage forage_library)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  # Finds the MPI and HDF5 it was built with, whichever modules are loaded later.
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
    BUILD_WITH_INSTALL_RPATH ON)
endforeach()

# The program writes its own man page and completion.
set(made ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${made})
add_custom_command(OUTPUT ${made}/forage.1 ${made}/forage.bash DEPENDS forage VERBATIM
  COMMAND forage manual > ${made}/forage.1
  COMMAND forage completion > ${made}/forage.bash)
add_custom_target(installable ALL DEPENDS forage_library ${made}/forage.1 ${made}/forage.bash)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/forage)
write_basic_package_version_file(${made}/forageConfigVersion.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/forage.pc.in ${made}/forage.pc @ONLY)

install(TARGETS forage)
install(TARGETS forage_library EXPORT forage INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT forage NAMESPACE forage:: FILE forageConfig.cmake DESTINATION ${package_folder})
install(FILES ${made}/forageConfigVersion.cmake DESTINATION ${package_folder})
install(FILES ${made}/forage.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY include/forage TYPE INCLUDE)
install(DIRECTORY jobs DESTINATION ${CMAKE_INSTALL_DATADIR}/forage USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES ${made}/forage.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/forage.bash RENAME forage
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The forage project")
set(CPACK_PACKAGE_DESCRIPTION
  "Evolves agents on threads and MPI ranks, with HDF5 checkpoints. Includes job
scripts for Slurm, and a C library for training on a game of one's own.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS mpi-default-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-h5py, slurm-client")
include(CPack)
