#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/csv.h"
#include "run/folder.h"
#include "run/settings.h"
#include "run/status.h"
#include "sweep/summary.h"

#include <forage/toolkit.h>
#include <inttypes.h>

enum { HISTORY, POPULATION, SUMMARY };
static const char *const kinds[] = {"history", "population", "summary", NULL};

static const forage_setting options[] = {{"generation", FORAGE_INTEGER, NULL,
                                          "the population to export; by default, the newest", 0,
                                          MAX_GENERATION},
                                         {0}};

static char separator(size_t column, size_t columns) { return column + 1 < columns ? ',' : '\n'; }

static void print_history_rows(void *context, const Statistics *rows, size_t count) {
    (void)context;
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < STATISTICS_FIELDS; i++)
            csv_number(statistics_value(&rows[row], &statistics_fields[i]),
                       separator(i, STATISTICS_FIELDS));
}

static bool export_history(const Archive *archive, forage_error *error) {
    AUTO_FREE char *gaps = archive_gaps(archive, GAPS_THOROUGHLY);
    if (gaps) notice("%s: the checkpoints of generations %s are gone", archive->folder, gaps);
    for (size_t i = 0; i < STATISTICS_FIELDS; i++)
        csv_text(statistics_fields[i].name, separator(i, STATISTICS_FIELDS));
    return archive_visit_history(archive, print_history_rows, NULL, error);
}

static void print_genes(const void *genome, Layout layout) {
    for (size_t gene = 0; gene < layout.genes; gene++) {
        if (layout.real_genes) {
            csv_number(((const double *)genome)[gene], separator(gene, layout.genes));
        } else {
            putchar_unlocked('0' + ((const uint8_t *)genome)[gene]);
            putchar_unlocked(separator(gene, layout.genes));
        }
    }
}

/* A column a gene: a spreadsheet would round a string of digits. */
static bool export_population(const Archive *archive, int64_t generation, forage_error *error) {
    Population population;
    if (!archive_read_population(archive, generation, &population, error)) return false;
    Layout layout = archive->newest.layout;
    const json_t *names = json_object_get(archive->newest.progress, "genes");
    fputs("generation,index,fitness,", stdout);
    for (size_t gene = 0; gene < layout.genes; gene++) {
        if (names) csv_value(json_array_get(names, gene), separator(gene, layout.genes));
        else printf("gene_%zu%c", gene, separator(gene, layout.genes));
    }
    for (size_t i = 0; i < population.size; i++) {
        printf("%" PRId64 ",%zu,", generation, i);
        csv_number(population.fitness[i], ',');
        print_genes(population_genome(&population, i), layout);
    }
    population_free(&population);
    return true;
}

/* Each row is a run's results and then its settings. */
static json_t *summary_rows(const char *folder, forage_error *error) {
    bool is_sweep = folder_kind(folder) == FOLDER_SWEEP;
    json_auto_t *status = is_sweep ? sweep_summary(folder, error) : run_status(folder, error);
    if (!status) return NULL;
    json_auto_t *groups = json_incref(json_object_get(status, "groups"));
    if (!is_sweep) {
        json_t *settings = without_inputs(json_object_get(status, "settings"));
        groups = json_pack("[{so s[o]}]", "settings", settings, "runs",
                           run_summary(folder, status, settings));
    }
    json_t *rows = json_array(), *group, *run;
    size_t i, j;
    json_array_foreach (groups, i, group) {
        json_array_foreach (json_object_get(group, "runs"), j, run) {
            json_object_update_missing(run, json_object_get(group, "settings"));
            json_array_append(rows, run);
        }
    }
    return rows;
}

static bool export_summary(const char *folder, forage_error *error) {
    json_auto_t *rows = summary_rows(folder, error), *columns = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_update_missing(columns, json_array_get(rows, i));
    for (size_t line = 0; line <= json_array_size(rows); line++) {
        size_t column = 0;
        const char *name;
        json_t *example;
        json_object_foreach (columns, name, example) {
            char end = separator(column++, json_object_size(columns));
            if (line) csv_value(json_object_get(json_array_get(rows, line - 1), name), end);
            else csv_text(name, end);
        }
    }
    return rows != NULL;
}

static bool export_csv(const Invocation *invocation, forage_error *error) {
    const char *folder = invocation->operands[0];
    const json_t *generation = json_object_get(invocation->context.options, "generation");
    int kind = name_index(kinds, invocation->operands[1]);
    if (kind < 0)
        return bad_input(error, "export gives history, population or summary, not '%.60s'",
                         invocation->operands[1]);
    if (generation && kind != POPULATION)
        return bad_input(error, "--generation goes with export DIR population");
    if (kind == SUMMARY) return export_summary(folder, error);
    if (!require_folder(folder, FOLDER_RUN, error)) return false;
    Archive archive;
    bool done = archive_open(folder, ARCHIVE_READ, &archive, error);
    int64_t wanted = generation ? json_integer_value(generation) : archive.newest.last_generation;
    done = done && (kind == HISTORY ? export_history(&archive, error)
                                    : export_population(&archive, wanted, error));
    archive_close(&archive);
    return done;
}

const Command export_command = {.name = "export",
                                .operands = "DIR history|population|summary [--generation N]",
                                .summary = "Print statistics, a population or results as CSV",
                                .fewest_operands = 2,
                                .most_operands = 2,
                                .options = {options},
                                .run = export_csv};
