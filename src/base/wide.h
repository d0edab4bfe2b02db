/* For a function whose loops the compiler turns into vectors: it is compiled for wide ones too, and
 * the CPU's best is chosen when the program starts. All versions give the same bits. */
#ifndef BASE_WIDE_H
#define BASE_WIDE_H

#ifdef __SANITIZE_THREAD__ /* it is not yet running when that choice is made */
#define WIDE
#elif defined(__x86_64__) && __GNUC__ >= 12
#define WIDE __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#elif defined(__x86_64__)
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif

/* A part of such a function. */
#define WIDE_PART __attribute__((always_inline)) static inline

#endif
