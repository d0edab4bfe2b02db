cmake_minimum_required(VERSION 3.20)
project(forage VERSION 1.2.0 LANGUAGES C
        DESCRIPTION "Parallel genetic-algorithm trainer for game-playing agents")

option(FORAGE_WERROR "Treat warnings as errors" $ENV{FORAGE_WERROR})
option(FORAGE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(FORAGE_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(FORAGE_FUZZ "Build the fuzz targets with Clang's libFuzzer" OFF)
option(FORAGE_TESTS "Build the tests where cmocka is found" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/src/cmake)
include(Dependencies)
include(Sleef)
include(Modules)
include(Kernels)
include(Cuda)
include(Simgrid)

add_subdirectory(src)
add_subdirectory(scripts/bench)
include(Install)

if(FORAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
