#include "simulator/external.h"

#include "base/constraints.h"
#include "simulator/function.h"
#include "simulator/slot.h"
#include "simulator/solver.h"
#include "simulator/sources.h"
#include "simulator/words.h"

#include <math.h>
#include <strings.h>
#include <unistd.h>

static const char SCORE[] = "score";

/* The first three are in the order of Way. */
static const char *const ways[] = {"python", "command", "worker", NULL};
static const char *const selected_by[] = {"python", "command", "worker", "genes", NULL};
static const char *const cases_to_keep[] = {"auto", "best", "failed", "all", "none", NULL};

static const forage_setting settings_table[] = {
    {"python", FORAGE_TEXT, NULL, "FILE.py:FUNCTION, which takes the genes and a seed"},
    {"command", FORAGE_TEXT, NULL,
     "a program to start for each game; its words may hold {NAME}, {seed}, {genome} and {cores}"},
    {"worker", FORAGE_TEXT, NULL, "a program that answers each line of JSON with a line"},
    {"genes", FORAGE_FILE, NULL, "a JSON list of the genes, each with a name, min and max"},
    {"residuals", FORAGE_TEXT, NULL,
     "the simulator returns an array of this name, and the sum of its squares is minimised"},
    {"batch", FORAGE_INTEGER, NULL, "the function is vectorised, and takes this many games at once",
     1, 1e6},
    {"timeout", FORAGE_DURATION, NULL, "a game that takes longer has failed", 1e-3, 1e9},
    {"retries", FORAGE_INTEGER, "3", "times that a failed game is played again", 0, 1000},
    {"workdir", FORAGE_TEXT, NULL, "the folder in which the simulator runs; by default, this one"},
    {"case", FORAGE_TEXT, NULL,
     "each game runs in a fresh copy of this folder; for a program, by default the working folder"},
    {"in-place", FORAGE_SWITCH, NULL, "a program's games all share the working folder"},
    {"template", FORAGE_TEXT, NULL, "a file of the case in which each {NAME} is filled in",
     .repeats = MOST_TEMPLATES},
    {"result", FORAGE_TEXT, NULL, "the file that a program writes its result to"},
    {"keep-cases", FORAGE_CHOICE, "auto",
     "whose folders to keep; auto is the best and the first few failures of each reason",
     .choices = cases_to_keep, .repeats = 4},
    {"cores-per-game", FORAGE_INTEGER, NULL, "gives each game this many cores of its own", 1, 1e6},
    {"gpus-per-game", FORAGE_INTEGER, NULL, "gives each game this many GPUs of its own", 1, 1e6},
    {0}};

static void suggest(forage_settings *settings) {
    forage_suggest(settings, "games", 1);
    AUTO_FREE char *here = getcwd(NULL, 0);
    if (here) forage_suggest_choice(settings, "workdir", here);
}

static bool read_genes(const forage_settings *settings, Simulator *simulator, forage_error *error) {
    forage_input file = forage_settings_input(settings, "genes", 0);
    if (!file.content)
        return bad_input(error, "give --genes FILE.json, a list such as [{\"name\": \"x\", "
                                "\"min\": 0, \"max\": 1}]");
    if (genes_read(file.content, &simulator->genes, error)) return true;
    error_add_context(error, file.name);
    return false;
}

static bool read_words(Simulator *simulator, forage_error *error) {
    if (!words_split(simulator->text, &simulator->words, error)) return false;
    AUTO_FREE double *zeros = allocate(simulator->genes.length, sizeof *zeros);
    AUTO_BYTES filled = {0};
    return simulator->way == BY_WORKER ||
           words_fill(&simulator->words, &(Blanks){&simulator->genes, zeros, 1, ""}, &filled,
                      error);
}

static bool read_function(Simulator *simulator, forage_error *error) {
    python_words(&simulator->words);
    const char *text = simulator->text;
    const char *colon = strrchr(text, ':');
    return (colon && colon != text && colon[1]) ||
           bad_input(error, "it must be FILE.py:FUNCTION, not '%.200s'", text);
}

static bool read_way(const forage_settings *settings, Simulator *simulator, forage_error *error) {
    int given = 0;
    for (int way = 0; ways[way]; way++) {
        if (!forage_settings_text(settings, ways[way])) continue;
        simulator->way = (Way)way;
        simulator->text = forage_settings_text(settings, ways[way]);
        given++;
    }
    if (given != 1) return bad_input(error, "give one of --python, --command and --worker");
    if (simulator->batch && simulator->way != BY_PYTHON)
        return bad_input(error, "--batch is for a function; give --python");
    if (!read_genes(settings, simulator, error)) return false;
    if (simulator->way == BY_PYTHON ? read_function(simulator, error)
                                    : read_words(simulator, error))
        return true;
    AUTO_FREE char *flag = formatted("--%s", ways[simulator->way]);
    error_add_context(error, flag);
    return false;
}

static void add_key(Simulator *simulator, const char *text, Fold fold) {
    const char *colon = fold == FOLD_NONE ? strrchr(text, ':') : NULL;
    bool cut = colon && (!strcasecmp(colon, ":min") || !strcasecmp(colon, ":max"));
    char *name = formatted("%.*s", (int)(cut ? (size_t)(colon - text) : strlen(text)), text);
    size_t measure = 0;
    while (simulator->measures[measure]) measure++;
    if (strcmp(name, SCORE) != 0) simulator->measures[measure] = name;
    else simulator->score_key = simulator->keys.count;
    simulator->keys.folds[simulator->keys.count] = fold;
    simulator->keys.names[simulator->keys.count++] = name;
}

/* The simulator measures whatever the run asks for; its first reply shows whether it does. */
static bool read_keys(const forage_settings *settings, Simulator *simulator, forage_error *error) {
    size_t objectives = forage_settings_count(settings, "objective");
    size_t constraints = constraint_count(settings);
    if (max_size(objectives, 1) + constraints > FORAGE_MAX_MEASURES)
        return bad_input(error, "a simulator may have %d objectives and constraints in all",
                         FORAGE_MAX_MEASURES);
    if (!objectives) add_key(simulator, SCORE, FOLD_NONE);
    const char *residuals = forage_settings_text(settings, "residuals");
    if (residuals) add_key(simulator, residuals, FOLD_SQUARES);
    for (size_t i = 0; i < objectives && !residuals; i++)
        add_key(simulator, forage_settings_input(settings, "objective", i).name, FOLD_NONE);
    for (size_t i = 0; i < constraints; i++) {
        double tolerance;
        AUTO_FREE char *name = constraint_name(settings, i, &tolerance);
        add_key(simulator, name, isnan(tolerance) ? FOLD_EXCESS : FOLD_FARTHEST);
    }
    return true;
}

static void close_world(forage_world *world) {
    Simulator *simulator = world->data;
    for (size_t key = 0; key < simulator->keys.count; key++) free(simulator->keys.names[key]);
    solver_free(simulator->solver);
    sources_free(simulator->sources);
    genes_free(&simulator->genes);
    bytes_free(&simulator->words);
    free(simulator);
}

/* Commands that only read open worlds too, so this starts nothing and needs no simulator. */
static bool open_world(const forage_settings *settings, forage_backend backend, forage_world *world,
                       forage_error *error) {
    (void)backend;
    const char *workdir = forage_settings_text(settings, "workdir");
    double timeout = forage_settings_real(settings, "timeout");
    Simulator *simulator = world->data = allocate(1, sizeof *simulator);
    *simulator = (Simulator){.workdir = workdir ? workdir : ".",
                             .batch = (size_t)forage_settings_integer(settings, "batch"),
                             .timeout = timeout > 0 ? timeout : INFINITY,
                             .retries = (int)forage_settings_integer(settings, "retries"),
                             .sources = sources_new()};
    if (!read_way(settings, simulator, error) || !read_keys(settings, simulator, error) ||
        !(simulator->solver = solver_new(settings, simulator, error))) {
        close_world(world);
        return false;
    }
    world->genome = (forage_genome){simulator->genes.length, .genes = simulator->genes.rows};
    world->measures = simulator->measures;
    world->batch_genomes = simulator->batch;
    world->costly = true;
    return true;
}

const forage_game external_game = {.name = "external",
                                   .summary = "your own Python function or program",
                                   .settings = settings_table,
                                   .selected_by = selected_by,
                                   .suggest = suggest,
                                   .open = open_world,
                                   .close = close_world,
                                   .slots = &simulator_slots};
