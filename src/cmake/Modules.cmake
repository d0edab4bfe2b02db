# Each folder of src/ is one object library, compiled with the same options.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(forage_options INTERFACE)
target_include_directories(forage_options INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(forage_options INTERFACE _GNU_SOURCE)
target_link_libraries(forage_options INTERFACE Jansson m)

# Fused or reordered arithmetic would make results depend on the CPU.
set(options -ffp-contract=off -fno-fast-math -fno-math-errno
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual
  -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-missing-field-initializers)
if(FORAGE_WERROR)
  list(APPEND options -Werror)
endif()
if(FORAGE_SANITIZE)
  # Reports need only line numbers, and the kernels take much longer to compile with more.
  list(APPEND options -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(forage_options INTERFACE -fsanitize=address,undefined)
endif()
if(FORAGE_SANITIZE_THREADS)
  list(APPEND options -g -fsanitize=thread)
  target_link_options(forage_options INTERFACE -fsanitize=thread)
endif()
if(FORAGE_FUZZ)
  list(APPEND options -fsanitize=fuzzer-no-link)
endif()
target_compile_options(forage_options INTERFACE "$<$<COMPILE_LANGUAGE:C>:${options}>")

function(forage_link_kernels target module)
  get_target_property(kernels forage_${module} FORAGE_KERNELS)
  if(kernels)
    target_link_libraries(${target} PRIVATE ${kernels})
    # Even with CUDA objects: the C compiler knows its own OpenMP and sanitizer libraries.
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  endif()
endfunction()

# Links modules' objects into `target`, kernels included.
function(forage_link_modules target)
  foreach(module IN LISTS ARGN)
    target_link_libraries(${target} PRIVATE forage_${module})
    forage_link_kernels(${target} ${module})
  endforeach()
endfunction()

function(forage_module name)
  add_library(forage_${name} OBJECT ${ARGN})
  target_link_libraries(forage_${name} PUBLIC forage_options)
endfunction()
