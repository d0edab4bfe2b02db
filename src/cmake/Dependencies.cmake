# MPI and HDF5 come from the system or from modules. The two small libraries are fetched where
# they are missing, since users seldom have root on a cluster.
include(FetchContent)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(HDF5 1.10.5 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)

# Defines the target `name` if both files are found.
function(forage_find_library name header library)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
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

forage_find_library(Jansson jansson.h jansson)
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

forage_find_library(Isal isa-l/igzip_lib.h isal)
forage_find_library(Microhttpd microhttpd.h microhttpd)
forage_find_library(Cmocka cmocka.h cmocka)
