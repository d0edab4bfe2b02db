if(FORAGE_WITH_CUDA)
  forage_module(gpu gpu.c probe.cu)
  target_link_libraries(forage_gpu PRIVATE CUDA::cudart_static)
endif()
