#include "genome/carry.h"

#include "genome/declaration.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const size_t NO_SOURCE = SIZE_MAX;

bool check_carriage(const forage_genome *from, const forage_genome *to, forage_error *error) {
    return (from->digits ? to->digits && from->length == to->length : !to->digits) ||
           bad_input(error, "its genomes, of %zu genes, do not fit this game's %zu", from->length,
                     to->length);
}

static json_t *places_by_name(const forage_genome *shape) {
    json_t *places = json_object();
    for (size_t gene = 0; gene < shape->length; gene++)
        json_object_set_new(places, shape->genes[gene].name, json_integer((json_int_t)gene));
    return places;
}

Carriage carriage_open(const forage_genome *from, const forage_genome *to) {
    Carriage carriage = {from, to, allocate(to->length, sizeof(size_t))};
    AUTO_FREE bool *used = allocate(from->length + 1, sizeof *used);
    json_auto_t *places = NULL;
    for (size_t gene = 0; gene < to->length; gene++) {
        size_t source = gene;
        if (gene >= from->length || strcmp(from->genes[gene].name, to->genes[gene].name) != 0) {
            if (!places) places = places_by_name(from);
            const json_t *place = json_object_get(places, to->genes[gene].name);
            source = place ? (size_t)json_integer_value(place) : NO_SOURCE;
        }
        carriage.source_of[gene] = source;
        used[min_size(source, from->length)] = true;
    }
    for (size_t gene = from->length; gene--;)
        if (!used[gene] && from->genes[gene].min < from->genes[gene].max)
            carriage.stray = from->genes[gene].name;
    return carriage;
}

void carriage_close(Carriage *carriage) { free(carriage->source_of); }

bool carry(const Carriage *carriage, const double *genome, double *values, forage_error *error) {
    const forage_genome *from = carriage->from;
    bool any = false;
    for (size_t gene = 0; gene < carriage->to->length; gene++) {
        const forage_gene *row = &carriage->to->genes[gene];
        size_t source = carriage->source_of[gene];
        values[gene] = NAN;
        if (source == NO_SOURCE || !gene_is_active(from, genome, source)) continue;
        any = true;
        values[gene] = genome[source];
        if (row->type != FORAGE_GENE_CHOICE && from->genes[source].type != FORAGE_GENE_CHOICE)
            continue;
        json_auto_t *value = gene_json(from, genome, source);
        values[gene] = row_value(row, value);
        if (!isnan(values[gene])) continue;
        AUTO_FREE char *text = choice_text(value);
        if (!take_unknown(row, text, &values[gene], error)) return false;
    }
    return any ||
           bad_input(error, "it has none of these genes, such as '%s'", carriage->to->genes->name);
}
