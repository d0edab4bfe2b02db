# One binary serves a mixed cluster: a kernel's source is compiled once per instruction set, and
# base/backend.c, which checks the same features, picks at run time.
set(FORAGE_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
set(FORAGE_FLAGS_avx512 ${FORAGE_FLAGS_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl
  -mavx512vbmi -mavx512vbmi2 -mavx512vnni -mavx512bitalg -mavx512vpopcntdq -mgfni)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(FORAGE_INSTRUCTION_SETS avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(FORAGE_INSTRUCTION_SETS neon)
endif()

# forage_kernel(MODULE SOURCE SET...) compiles SOURCE for each SET that the target has, with
# FORAGE_ISA defined as the set's name.
function(forage_kernel module source)
  get_filename_component(stem ${source} NAME_WE)
  foreach(isa IN LISTS ARGN)
    if(isa IN_LIST FORAGE_INSTRUCTION_SETS)
      set(name ${module}_${stem}_${isa})
      forage_module(${name} ${source})
      target_compile_options(forage_${name} PRIVATE ${FORAGE_FLAGS_${isa}})
      target_compile_definitions(forage_${name} PRIVATE FORAGE_ISA=${isa})
      set_property(TARGET forage_${module} APPEND PROPERTY FORAGE_KERNELS forage_${name})
    endif()
  endforeach()
endfunction()
