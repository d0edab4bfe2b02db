#include "simulator/workplace.h"

#include "base/tree.h"
#include "simulator/chatter.h"
#include "simulator/launchers.h"

#include <errno.h>
#include <fcntl.h>

static CallStatus not_begun(const Runner *runner) {
    return runner->error.status == FORAGE_BAD_INPUT ? CALL_UNFIT : CALL_UNSTARTED;
}

/* The runs of a sweep may want more seats between them than there are. */
static CallStatus take_seat(Runner *runner) {
    const Solver *solver = runner->simulator->solver;
    int place;
    while ((place = seat_take(&runner->child.socket, solver->seats)) < 0) {
        if (runner_is_stopped(runner)) return CALL_STOPPED;
        usleep(POLL_MILLISECONDS * 100);
    }
    runner->workplace->seat = seat_at(cores_of_node(), solver->gpus, solver->size, place);
    runner->workplace->has_seat = true;
    return CALL_OK;
}

static void forget_seat(Workplace *place) {
    environment_free(&place->environment);
    free(place->seat.gpus);
    place->seat = (CoreSeat){0};
    place->has_seat = false;
}

void workplace_open(Runner *runner) {
    runner->workplace = allocate(1, sizeof(Workplace));
    runner->child.socket = -1;
}

void workplace_rest(Runner *runner) {
    if (runner->workplace->seat.is_sized) seat_rest(runner->workplace->seat.place);
}

void workplace_resume(Runner *runner) {
    const CoreSeat *seat = &runner->workplace->seat;
    if (!seat->is_sized || seat_resume(seat->place, &runner->child.socket)) return;
    child_close(&runner->child);
    forget_seat(runner->workplace);
}

/* The cores of a game that starts ranks are for those. Binding is safe only within cores of its
 * own: elsewhere every simulator, or every rank of one, would pick the same first core. */
static void describe_seat(Environment *environment, const CoreSeat *seat, const Solver *solver) {
    bool has_ranks = launchers_are_named(&solver->words);
    environment_set_threads(environment, has_ranks ? 1 : seat->core_count);
    environment_drop(environment,
                     solver->size.cores && !has_ranks
                         ? "GOMP_CPU_AFFINITY"
                         : "@(OMP_PROC_BIND|OMP_PLACES|GOMP_CPU_AFFINITY|KMP_AFFINITY)");
    environment_set(environment, "FORAGE_SLOT", "%d", seat->number);
    if (seat->gpus) environment_set(environment, "CUDA_VISIBLE_DEVICES", "%s", seat->gpus);
}

static bool set_up(Workplace *place, const Simulator *simulator, forage_error *error) {
    Solver *solver = simulator->solver;
    bool needs_folder =
        solver->has_folders || simulator->way == BY_COMMAND || launchers_are_confined(&place->seat);
    if (!launchers_check_tasks(&solver->words, &place->seat, error)) return false;
    if (needs_folder && !place->own) {
        if (!(place->own = solver_make_folder(solver, &place->seat, error))) return false;
        place->genome_path = formatted("%s/genes/genome.json", place->own);
        place->copy.root = formatted("%s/copy", place->own);
        place->copy.scratch = solver->scratch;
    }
    if (!place->folder)
        place->folder = solver->has_folders
                            ? formatted("%s%s", place->copy.root, solver->files.folder)
                            : formatted("%s", simulator->workdir);
    Environment *environment = &place->environment;
    *environment = environment_inherit();
    describe_seat(environment, &place->seat, solver);
    if (*place->folder == '/') environment_set(environment, "PWD", "%s", place->folder);
    if (launchers_confine(environment, &place->seat, place->own, error)) return true;
    environment_free(environment);
    return false;
}

Blanks workplace_blanks(const Runner *runner, const Call *call) {
    const Workplace *place = runner->workplace;
    return (Blanks){&runner->simulator->genes, call->genome, call_seed(call), place->genome_path,
                    place->seat.core_count};
}

static CallStatus fill_templates(Runner *runner, const Call *call) {
    const Case *files = &runner->simulator->solver->files;
    Blanks blanks = workplace_blanks(runner, call);
    for (size_t i = 0; i < files->template_count; i++) {
        AUTO_BYTES deck = {0};
        if (!template_fill(&files->templates[i], &blanks, &deck, &runner->error)) {
            error_add_context(&runner->error, files->paths[i]);
            return CALL_FAILED;
        }
        AUTO_FREE char *path = formatted("%s/%s", runner->workplace->folder, files->paths[i]);
        if (!put_file(path, deck.data, deck.size, files->modes[i]))
            return end_as(CALL_UNSTARTED, runner, "cannot write %s: %s", path, strerror(errno));
    }
    return CALL_OK;
}

/* The folder of the run, or of its sweep, that holds `cases`. */
static char *store_of(const char *cases) {
    AUTO_FREE char *run = formatted("%.*s", (int)(strrchr(cases, '/') - cases), cases);
    AUTO_FREE char *sweep = formatted("%s/../..", run);
    return realpath(is_sweep(sweep) ? sweep : run, NULL);
}

static bool refresh_copy(Runner *runner) {
    Workplace *place = runner->workplace;
    const Bundle *bundle = runner->bundle;
    if (!place->store && *bundle->cases) place->copy.store = place->store = store_of(bundle->cases);
    place->copy.batch = bundle->batch;
    runner_note_chore(runner, true);
    bool is_fresh = source_refresh(runner->simulator->solver->source, &place->copy, &runner->error);
    runner_note_chore(runner, false);
    return is_fresh;
}

CallStatus workplace_lay_out(Runner *runner, const Call *call) {
    CallStatus attempt = runner->workplace->has_seat ? CALL_OK : take_seat(runner);
    if (attempt != CALL_OK) return attempt;
    Workplace *place = runner->workplace;
    place->is_laid_out = false;
    if (!place->environment.entries && !set_up(place, runner->simulator, &runner->error))
        return not_begun(runner);
    if (!runner->simulator->solver->source) return CALL_OK;
    bytes_keep_last(&runner->child.all_errors, 0);
    if (!refresh_copy(runner)) return not_begun(runner);
    attempt = fill_templates(runner, call);
    place->is_laid_out = attempt == CALL_OK;
    return attempt;
}

bool workplace_inspect(Runner *runner, CallStatus attempt, bool *is_void) {
    const Workplace *place = runner->workplace;
    if (attempt == CALL_OK) chatter_end();
    if (!place->is_laid_out) return true;
    runner_note_chore(runner, true);
    bool is_sound =
        source_check(runner->simulator->solver->source, &place->copy, is_void, &runner->error);
    runner_note_chore(runner, false);
    if (!is_sound) bytes_keep_last(&runner->child.last_errors, 0); /* they would mislead */
    return is_sound;
}

bool workplace_open_child(Runner *runner) {
    const Workplace *place = runner->workplace;
    Berth berth = {place->folder,
                   place->own ? runner->simulator->solver->scratch : "",
                   place->environment.entries,
                   {place->seat.cores},
                   .output_is_text = runner->simulator->way == BY_COMMAND};
    return child_open(&runner->child, &berth, &runner->error);
}

void workplace_free(Runner *runner) {
    Workplace *place = runner->workplace;
    Solver *solver = runner->simulator->solver;
    if (solver->source) source_release(solver->source, &place->copy);
    if (place->own) remove_tree(AT_FDCWD, place->own);
    if (place->has_seat) seat_leave(place->seat.place);
    forget_seat(place);
    free(place->own);
    free(place->store);
    free(place->folder);
    free(place->genome_path);
    free(place->copy.root);
    free(place);
}
