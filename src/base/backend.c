#include "base/backend.h"

#include "base/text.h"

#include <forage/toolkit.h>

const char *const backend_names[FORAGE_BACKENDS + 2] = {"scalar", "neon", "avx2", "avx512",
                                                        "cuda",   "auto", NULL};

/* The features here match the compiler flags in src/cmake/Kernels.cmake. */
bool backend_available(forage_backend backend) {
    switch (backend) {
#ifdef __x86_64__
    case FORAGE_AVX512:
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
               __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni") &&
               __builtin_cpu_supports("avx512bitalg") &&
               __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("gfni");
    case FORAGE_AVX2: return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#endif
#ifdef __aarch64__
    case FORAGE_NEON:
#endif
#ifdef FORAGE_WITH_CUDA
    case FORAGE_CUDA:
#endif
    case FORAGE_SCALAR: return true;
    default: return false;
    }
}

forage_backend backend_at_most(forage_backend limit) {
    forage_backend backend = limit < FORAGE_AVX512 ? limit : FORAGE_AVX512;
    while (!backend_available(backend)) backend--;
    return backend;
}

bool backend_choose(const char *name, forage_backend *backend, forage_error *error) {
    int index = name_index(backend_names, name);
    if (index < 0 || index == FORAGE_BACKENDS) {
        *backend = backend_at_most(FORAGE_AVX512);
        return true;
    }
    *backend = (forage_backend)index;
    if (backend_available(*backend)) return true;
    return bad_input(error, "--backend %s: %s; use --backend auto", name,
                     *backend == FORAGE_CUDA ? "this build has no CUDA back end"
                                             : "this CPU lacks those instructions");
}
