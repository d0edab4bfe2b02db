# The CUDA back end is built where nvcc is found. Its runtime is linked statically and loads the
# driver on first use, so the same binary starts on a node that has none.
option(FORAGE_CUDA "Build the CUDA back end where nvcc is found" ON)

# A100 and H100 code, and PTX that the driver compiles for anything else from Turing on.
set(default_architectures 75-virtual 80-real 90-real)

# GPUs that the user has named are taken on trust, and fail the build if nvcc lacks them.
function(forage_nvcc_suits result)
  set(${result} ON PARENT_SCOPE)
  if(NOT CMAKE_CUDA_ARCHITECTURES STREQUAL default_architectures)
    return()
  endif()
  foreach(architecture IN LISTS default_architectures)
    string(REGEX MATCH "[0-9]+" number ${architecture})
    execute_process(RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET COMMAND ${CMAKE_CUDA_COMPILER}
      --dryrun --generate-code=arch=compute_${number},code=sm_${number} -c empty.cu)
    if(refused)
      message(STATUS "${CMAKE_CUDA_COMPILER} cannot compile for sm_${number} (CUDA 11.8 to 13 can): "
        "the CUDA back end is left out; -DCMAKE_CUDA_ARCHITECTURES names other GPUs")
      set(${result} OFF PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

if(FORAGE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(FORAGE_CUDA AND CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES ${default_architectures} CACHE STRING "GPUs to compile for")
  forage_nvcc_suits(FORAGE_WITH_CUDA)
endif()
if(FORAGE_WITH_CUDA)
  enable_language(CUDA)
  find_package(CUDAToolkit QUIET)
  if(NOT TARGET CUDA::cudart_static)
    message(STATUS "CUDA's static runtime was not found: the CUDA back end is left out")
    set(FORAGE_WITH_CUDA OFF)
  endif()
endif()
if(FORAGE_WITH_CUDA)
  target_compile_definitions(forage_options INTERFACE FORAGE_WITH_CUDA)
  set(options --fmad=false -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
    -Xcompiler=-ffp-contract=off,-fno-exceptions,-fno-threadsafe-statics
    $<$<BOOL:${FORAGE_WERROR}>:--Werror=all-warnings>)
  target_compile_options(forage_options INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${options}>")

  # The kernels need no C++ library, and the module `gpu` brings the runtime.
  set(CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES "")
  set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "")
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
endif()

# forage_cuda_kernel(MODULE SOURCE) adds a .cu file to the module's kernels, where CUDA is built.
function(forage_cuda_kernel module source)
  if(FORAGE_WITH_CUDA)
    forage_module(${module}_cuda ${source})
    set_property(TARGET forage_${module} APPEND PROPERTY FORAGE_KERNELS
      forage_${module}_cuda forage_gpu)
  endif()
endfunction()
