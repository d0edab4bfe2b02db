#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/csv.h"
#include "cli/sweep_export.h"
#include "run/folder.h"
#include "run/settings.h"
#include "store/archive.h"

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
    if (kind == HISTORY && folder_kind(folder) == FOLDER_SWEEP)
        return export_sweep_history(folder, error);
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
