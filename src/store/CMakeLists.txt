forage_module(store appender.c archive.c block.c changes.c codec.c columns.c evaluations_reader.c
  evaluations_writer.c hdf.c lease.c log.c packing.c reader.c record.c rewrite.c scribe.c sealing.c
  summary.c sums.c table.c texts.c unfinished.c verify.c visiting.c writer.c)
forage_kernel(store changes.c avx2 avx512)
target_link_libraries(forage_store PRIVATE HDF5::HDF5 Threads::Threads)
# A parallel HDF5's headers include mpi.h.
if(HDF5_IS_PARALLEL)
  target_link_libraries(forage_store PRIVATE MPI::MPI_C)
endif()
if(TARGET Isal)
  target_link_libraries(forage_store PRIVATE Isal)
  target_compile_definitions(forage_store PRIVATE FORAGE_WITH_ISAL)
else()
  target_link_libraries(forage_store PRIVATE ZLIB::ZLIB)
endif()
