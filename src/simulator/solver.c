#include "simulator/solver.h"

#include "base/files.h"
#include "base/reason.h"
#include "base/tree.h"
#include "simulator/folder/scratch.h"
#include "simulator/launchers.h"

#include <fnmatch.h>

static bool check_flags(const Solver *solver, const Simulator *simulator, bool in_place,
                        forage_error *error) {
    const CaseNames *names = &solver->names;
    if (in_place && (names->folder || names->templates[0] || names->result))
        return bad_input(error, "with --in-place games have no folders of their own, which --case, "
                                "--template and --result need");
    if (names->result && simulator->way != BY_COMMAND)
        return bad_input(error, "--result is for --command; a function or a worker gives its own");
    if (simulator->batch && solver->has_folders)
        return bad_input(error, "the games of a --batch cannot each have a folder");
    return case_check_names(names, error) && launchers_check_nodes(&simulator->words, error);
}

Solver *solver_new(const forage_settings *settings, const Simulator *simulator,
                   forage_error *error) {
    Solver *solver = allocate(1, sizeof *solver);
    *solver = (Solver){.names = {simulator->workdir, forage_settings_text(settings, "case"),
                                 .result = forage_settings_text(settings, "result")},
                       .size = {(int)forage_settings_integer(settings, "cores-per-game"),
                                (int)forage_settings_integer(settings, "gpus-per-game")},
                       .mutex = PTHREAD_MUTEX_INITIALIZER};
    CaseNames *names = &solver->names;
    for (size_t i = 0; i < forage_settings_count(settings, "template"); i++)
        names->templates[i] = forage_settings_input(settings, "template", i).name;
    bool in_place = forage_settings_count(settings, "in-place");
    solver->has_folders =
        !in_place && (simulator->way == BY_COMMAND || names->folder || names->templates[0]);
    if (check_flags(solver, simulator, in_place, error)) return solver;
    free(solver);
    return NULL;
}

static void forget_files(Solver *solver) {
    source_free(solver->source);
    solver->source = NULL;
    case_free(&solver->files);
    bytes_free(&solver->words);
    free(solver->function);
    solver->function = NULL;
}

void solver_free(Solver *solver) {
    if (!solver) return;
    if (solver->scratch && solver->scratch_hold >= 0) close(solver->scratch_hold);
    child_free(&solver->janitor);
    if (solver->scratch) scratch_remove(solver->scratch); /* should the janitor have been killed */
    forget_files(solver);
    free(solver->scratch);
    free(solver->gpus);
    free(solver);
}

/* A program or script that the case lacks comes from the working folder. Any other word might name
 * a file that the game writes. */
static char *from_games_folder(const Solver *solver, const char *word) {
    AUTO_FREE char *found = solver->names.folder ? case_find(&solver->names, word) : NULL;
    AUTO_FREE char *whole = found && !is_folder(found) ? realpath(found, NULL) : NULL;
    bool is_program =
        whole && ((strchr(word, '/') && !access(whole, X_OK)) ||
                  !fnmatch("*.@(py|sh|pl|rb|R|jl|m|js|lua|tcl|jar)", word, FNM_EXTMATCH));
    AUTO_FREE char *inside = is_program ? formatted("%s/%s", solver->files.folder, word) : NULL;
    return formatted("%s", is_program && !path_exists(inside) ? found : word);
}

static void adapt_words(Solver *solver, const Simulator *simulator) {
    const Bytes *words = &simulator->words;
    for (size_t at = 0; at < words->size; at += strlen(words->data + at) + 1) {
        AUTO_FREE char *word = from_games_folder(solver, words->data + at);
        bool is_cores = simulator->way == BY_WORKER && !strcmp(word, "{cores}");
        if (is_cores)
            add_count(&solver->words, (uint32_t)(solver->size.cores ? solver->size.cores : 1));
        bytes_add(&solver->words, is_cores ? "" : word, is_cores ? 1 : strlen(word) + 1);
    }
    if (simulator->way != BY_PYTHON) return;
    const char *colon = strrchr(simulator->text, ':');
    AUTO_FREE char *file = formatted("%.*s", (int)(colon - simulator->text), simulator->text);
    solver->function = from_games_folder(solver, file);
    append(&solver->function, "%s", colon);
}

static bool check_reached(const Genes *genes, const Uses *uses, forage_error *error) {
    const bool *used = uses->genes;
    for (const forage_gene *gene = genes->rows; gene < genes->rows + genes->count; gene++)
        for (size_t i = 0; i < gene_width(gene); i++) {
            if (*used++) continue;
            AUTO_FREE char *name =
                gene->count ? formatted("%s[%zu]", gene->name, i) : formatted("%s", gene->name);
            return bad_input(error,
                             "the gene %s does not reach the program; put {%s} in a "
                             "--template, or in --command",
                             name, name);
        }
    return true;
}

/* Without a template, a program may well leave a gene aside on purpose. */
static bool check_uses(Solver *solver, const Simulator *simulator, forage_error *error) {
    AUTO_FREE bool *genes = allocate(simulator->genes.length, sizeof *genes);
    Uses uses = {genes};
    if (simulator->way != BY_COMMAND) return true;
    words_note_uses(&simulator->words, &simulator->genes, &uses);
    for (size_t i = 0; i < solver->files.template_count; i++)
        template_note_uses(&solver->files.templates[i], &uses);
    solver->gives_seed = uses.seed;
    return !solver->files.template_count || check_reached(&simulator->genes, &uses, error);
}

static bool prepare(Solver *solver, const Simulator *simulator, forage_error *error) {
    forget_files(solver);
    clock_gettime(CLOCK_REALTIME, &solver->began);
    if (!solver->gpus) solver->gpus = visible_gpus();
    if (!seats_count(cores_of_node(), solver->gpus, solver->size, &solver->seats, error) ||
        (solver->has_folders &&
         !case_open(&solver->names, &simulator->genes, &solver->files, error)))
        return false;
    adapt_words(solver, simulator);
    if (solver->has_folders)
        solver->source = source_new((Original){solver->files.folder,
                                               solver->names.folder ? SHARE_LINKED : SHARE_ALL,
                                               solver->files.paths});
    return check_uses(solver, simulator, error);
}

bool solver_count_slots(const Simulator *simulator, int threads, int *slots, forage_error *error) {
    Solver *solver = simulator->solver;
    pthread_mutex_lock(&solver->mutex);
    bool is_prepared = solver->is_prepared =
        solver->is_prepared || prepare(solver, simulator, error);
    *slots = threads < solver->seats ? threads : solver->seats;
    pthread_mutex_unlock(&solver->mutex);
    return is_prepared;
}

SlotTraits solver_traits(const Solver *solver) {
    SlotTraits traits = {solver->has_folders};
    AUTO_FREE char *gpus = visible_gpus();
    seats_spread(cores_of_node(), gpus, solver->size, &traits.slots_a_rank, &traits.ranks_a_slot);
    return traits;
}

/* Enough for the root to find a few games among their retries. Reasons may share a count. */
bool solver_is_early_failure(Solver *solver, const char *reason) {
    enum { MOST_A_REASON = 16 };
    atomic_int *count = &solver->failures[reason_key(reason) % COUNT_OF(solver->failures)];
    return *count < MOST_A_REASON && ++*count;
}

static bool make_scratch(Solver *solver, const CoreSeat *seat, forage_error *error) {
    if (!solver->scratch) solver->scratch = scratch_make(&solver->scratch_hold, error);
    Berth berth = {"/", solver->scratch, environ, {seat->cores, .removes_scratch = true}};
    return solver->scratch &&
           (solver->janitor.keeper || child_open(&solver->janitor, &berth, error));
}

char *solver_make_folder(Solver *solver, const CoreSeat *seat, forage_error *error) {
    pthread_mutex_lock(&solver->mutex);
    bool has_scratch = make_scratch(solver, seat, error);
    pthread_mutex_unlock(&solver->mutex);
    return has_scratch ? scratch_make_part(solver->scratch, error) : NULL;
}
