#include "games/robi/kernel.h"

#include "games/gpu/gpu.h"
#include "games/robi/genomes.h"

#include <forage/toolkit.h>

enum { CHECK_GENOMES = 3, CHECK_GAMES = 70, CHECK_STEPS = 1000 };

static void play_built_in_genomes(const RobiKernel *kernel, RobiRules rules,
                                  forage_tally *tallies) {
    uint8_t genomes[CHECK_GENOMES * ROBI_MAX_LENGTH];
    forage_rng rng = {0};
    for (size_t i = 0; i < CHECK_GENOMES; i++)
        robi_named_genome(&rules, i, &rng, genomes + i * (size_t)robi_length(&rules));
    if (rules.steps > CHECK_STEPS) rules.steps = CHECK_STEPS;
    forage_batch batch = {genomes, CHECK_GENOMES, .first_game = 1, .game_count = CHECK_GAMES};
    void *workspace = kernel->open(&rules);
    kernel->play(workspace, &batch, tallies);
    kernel->close(workspace);
}

bool robi_check_kernel(const RobiKernel *kernel, const RobiRules *rules, forage_error *error) {
    forage_tally expected[CHECK_GENOMES] = {{0}}, actual[CHECK_GENOMES] = {{0}};
    play_built_in_genomes(&robi_kernel_scalar, *rules, expected);
    play_built_in_genomes(kernel, *rules, actual);
    for (size_t i = 0; i < CHECK_GENOMES; i++)
        if (actual[i].sum != expected[i].sum || actual[i].squares != expected[i].squares)
            return failure(error,
                           "this back end and the scalar game disagree on the scores of '%s'; use "
                           "--backend auto",
                           robi_genome_names[i]);
    return true;
}

const RobiKernel *robi_kernel(forage_backend backend, const RobiRules *rules, forage_error *error) {
    (void)rules, (void)error;
    switch (backend) {
#ifdef __x86_64__
    case FORAGE_AVX2: return &robi_kernel_avx2;
    case FORAGE_AVX512: return &robi_kernel_avx512;
#endif
#ifdef __aarch64__
    case FORAGE_NEON: return &robi_kernel_neon;
#endif
#ifdef FORAGE_WITH_CUDA
    case FORAGE_CUDA:
        return gpu_open(error) && robi_check_kernel(&robi_kernel_cuda, rules, error)
                   ? &robi_kernel_cuda
                   : NULL;
#endif
    default: return &robi_kernel_scalar;
    }
}
