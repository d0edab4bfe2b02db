# SLEEF, for <forage/maths.h>. Only its plain C is needed. It is fetched where it is missing, or was
# built without the "cinz" functions.
forage_find_library(Sleef sleef.h sleef FOR "return (int)Sleef_cinz_sind1_u35purec(0)")
if(NOT TARGET Sleef)
  foreach(part IN ITEMS BUILD_GNUABI_LIBS BUILD_TESTS SHOW_CONFIG)
    set(SLEEF_${part} OFF CACHE BOOL "")
  endforeach()
  foreach(part IN ITEMS SSL MPFR FFTW OPENMP SSE4 AVX FMA4 AVX2 AVX512F SVE)
    set(SLEEF_DISABLE_${part} ON CACHE BOOL "")
  endforeach()
  FetchContent_Declare(sleef GIT_REPOSITORY https://github.com/shibatch/sleef.git
                       GIT_TAG 3.6.1 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(sleef)
  set_property(DIRECTORY ${sleef_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON) # so it is not installed
  add_library(Sleef INTERFACE IMPORTED)
  target_include_directories(Sleef INTERFACE ${sleef_BINARY_DIR}/include)
  target_link_libraries(Sleef INTERFACE sleef)
endif()
