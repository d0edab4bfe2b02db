# MPI and HDF5 come from the system or from modules. The two small libraries are fetched where
# they are missing, since users seldom have root on a cluster.
include(CheckCSourceCompiles)
include(FetchContent)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(HDF5 1.10.5 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)

# Defines the target `name` if both files are found, and are new enough for the C statement after
# FOR. If not, it prints one line, which ends with the text after ELSE.
function(forage_find_library name header library)
  cmake_parse_arguments(PARSE_ARGV 3 "" "" "FOR;ELSE" "")
  if(NOT _ELSE)
    set(_ELSE "it is fetched")
  endif()
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(STATUS "lib${library} was not found: ${_ELSE}")
    return()
  endif()
  set(CMAKE_REQUIRED_INCLUDES ${${name}_INCLUDE_DIR})
  set(CMAKE_REQUIRED_LIBRARIES ${${name}_LIBRARY})
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("
    #include <setjmp.h>
    #include <stdarg.h>
    #include <stddef.h>
    #include <stdint.h>
    #include <${header}>
    int main(void) { ${_FOR}; }" ${name}_SUITS)
  if(NOT ${name}_SUITS)
    unset(${name}_SUITS CACHE) # the next configuration may find a newer one
    message(STATUS "${${name}_LIBRARY} is too old, or does not link: ${_ELSE}")
  else()
    add_library(${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${name} INTERFACE ${${name}_INCLUDE_DIR})
    target_link_libraries(${name} INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()

find_path(Random123_INCLUDE_DIR Random123/philox.h)
if(NOT Random123_INCLUDE_DIR)
  FetchContent_Declare(random123 GIT_REPOSITORY https://github.com/DEShawResearch/random123.git
                       GIT_TAG v1.14.0 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(random123)
  set(Random123_INCLUDE_DIR ${random123_SOURCE_DIR}/include)
endif()
add_library(Random123 INTERFACE IMPORTED)
target_include_directories(Random123 INTERFACE ${Random123_INCLUDE_DIR})

forage_find_library(Jansson jansson.h jansson FOR "return json_object_update_new(NULL, NULL)")
if(NOT TARGET Jansson)
  set(JANSSON_BUILD_DOCS OFF CACHE BOOL "")
  set(JANSSON_EXAMPLES OFF CACHE BOOL "")
  set(JANSSON_INSTALL OFF CACHE BOOL "")
  set(JANSSON_WITHOUT_TESTS ON CACHE BOOL "")
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5) # lets CMake 4 read Jansson's older list file
  FetchContent_Declare(jansson GIT_REPOSITORY https://github.com/akheron/jansson.git
                       GIT_TAG v2.14 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(jansson)
  set_target_properties(jansson PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_library(Jansson INTERFACE IMPORTED)
  target_include_directories(Jansson INTERFACE ${jansson_BINARY_DIR}/include)
  target_link_libraries(Jansson INTERFACE jansson)
endif()

forage_find_library(Isal isa-l/igzip_lib.h isal FOR "return IGZIP_ZLIB + ISAL_DEF_LVL1_LARGE"
  ELSE "zlib compresses the checkpoints, more slowly")
forage_find_library(Microhttpd microhttpd.h microhttpd FOR "return sizeof(enum MHD_Result)"
  ELSE "serve, which needs 0.9.71, is left out")
