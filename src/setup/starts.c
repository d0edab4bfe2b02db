#include "setup/starts.h"

#include "base/json.h"
#include "base/random.h"
#include "genome/genome.h"
#include "genome/operators.h"
#include "setup/notation.h"
#include "setup/settings.h"
#include "study/prelude.h"

#include <math.h>
#include <string.h>

static void add_founders(const void *genomes, size_t count, Setup *setup) {
    Population *before = &setup->founders;
    if (!count) return;
    Population all = population_new(before->size + count, genome_bytes(&setup->problem.shape));
    for (size_t i = 0; i < before->size; i++) population_copy(&all, i, before, i);
    memcpy(population_genome(&all, before->size), genomes, count * all.genome_bytes);
    population_free(before);
    *before = all;
}

/* The text to store. It has any notation that was guessed, so that it is guessed only once, and
 * does not repeat the run's own genes. */
static char *as_stored(const Setup *setup, forage_input start) {
    char *text = label_by_guess(setup, start.name, start.content);
    if (!text) text = formatted("%s", start.content);
    json_auto_t *description = shape_describe(&setup->problem.shape);
    AUTO_FREE char *line = json_line(description);
    AUTO_FREE char *mark = formatted(GENES_MARK "%s", line);
    char *place = strstr(text, GENES_MARK);
    char *rest = place && !strncmp(place, mark, strlen(mark)) ? place + strlen(mark) : NULL;
    if (rest && !strstr(rest, GENES_MARK)) memmove(place, rest, strlen(rest) + 1);
    return text;
}

static bool add_start(forage_input start, Setup *setup, forage_error *error) {
    AUTO_FREE void *named = allocate(1, genome_bytes(&setup->problem.shape));
    if (make_named_genome(setup, start.name, named)) {
        add_founders(named, 1, setup);
        return true;
    }
    AUTO_FREE char *text = as_stored(setup, start);
    set_input(setup->settings, "start-from", start.name, text);
    Found found = {LEEWAY_ROUND};
    bool read = find_in_source(setup, start.name, text, &found, error);
    if (read) add_founders(found.genomes, found.count, setup);
    AUTO_FREE char *account = admission_text(&found.admission, "genomes");
    AUTO_FREE char *label = input_label("start-from", start.name);
    if (read && (found.admission.offered > 1 || found.admission.moved))
        append(&setup->remarks, "%s: %s\n", label, account);
    found_free(&found);
    return read;
}

/* Only one genome is made from the defaults. The rest stay random, so that a guess does not narrow
 * the search. */
static void start_at_defaults(Setup *setup) {
    const forage_genome *shape = &setup->problem.shape;
    setup->founders = population_new(setup->population, genome_bytes(shape));
    for (size_t i = 0; i < setup->population; i++) {
        forage_rng rng = forage_rng_open(stream_for(setup->seed, STREAM_FIRST_POPULATION, 0), i);
        genome_draw(shape, &rng, population_genome(&setup->founders, i));
    }
    double *first = population_genome(&setup->founders, 0);
    for (size_t gene = 0; gene < shape->length; gene++)
        if (!isnan(gene_default(shape, gene))) first[gene] = gene_default(shape, gene);
    genomes_settle(shape, setup->founders.genomes, setup->population);
}

static void check_room(size_t starts, Setup *setup) {
    size_t generations = divide_up(starts, setup->population);
    if ((int64_t)generations - 1 > last_generation(setup->settings))
        append(&setup->remarks,
               "--start-from: the run ends before all %zu genomes have played; that takes "
               "--generations %zu, or a larger --population\n",
               starts, generations - 1);
}

bool starts_read(Setup *setup, forage_error *error) {
    if (setup->founders.size) return true;
    if (!reused_read(setup->settings, &setup->problem, &setup->reused, &setup->remarks, error))
        return false;
    const Population *known = &setup->reused.members;
    add_founders(known->genomes, prelude_padding(known->size, setup->population), setup);
    add_founders(known->genomes, known->size, setup);
    size_t reused = setup->founders.size;
    for (size_t i = 0; i < forage_settings_count(setup->settings, "start-from"); i++) {
        if (add_start(forage_settings_input(setup->settings, "start-from", i), setup, error))
            continue;
        population_free(&setup->founders);
        return false;
    }
    check_room(setup->founders.size - (reused < setup->population ? 0 : reused), setup);
    if (setup->founders.size) return true;
    if (shape_has_defaults(&setup->problem.shape)) start_at_defaults(setup);
    const forage_gene *open = gene_without_start(&setup->problem.shape);
    if (open && !setup->remarks)
        append(&setup->remarks,
               "the gene '%.60s' is unbounded, and begins between %s and %s; if that is not its "
               "scale, give it a default, or start_min and start_max\n",
               open->name, number_text(open->start_min).text, number_text(open->start_max).text);
    return true;
}
