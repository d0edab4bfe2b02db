# The CUDA back end is built where nvcc is found. Its runtime is linked statically and loads the
# driver on first use, so the same binary starts on a node that has none.
option(FORAGE_CUDA "Build the CUDA back end where nvcc is found" ON)

if(FORAGE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(FORAGE_CUDA AND CMAKE_CUDA_COMPILER)
  # A100 and H100 code, and PTX that the driver compiles for anything else from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real CACHE STRING "GPUs to compile for")
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(FORAGE_WITH_CUDA ON)
  target_compile_definitions(forage_options INTERFACE FORAGE_WITH_CUDA)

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
    target_compile_options(forage_${module}_cuda PRIVATE --fmad=false
      -Xcompiler=-Wall,-Wextra,-ffp-contract=off,-fno-exceptions,-fno-threadsafe-statics
      $<$<BOOL:${FORAGE_WERROR}>:--Werror=all-warnings>)
    set_property(TARGET forage_${module} APPEND PROPERTY FORAGE_KERNELS
      forage_${module}_cuda forage_gpu)
  endif()
endfunction()
