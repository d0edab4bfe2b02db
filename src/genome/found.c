#include "genome/found.h"

#include "genome/carry.h"
#include "genome/genome.h"
#include "genome/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t most_genomes(const forage_genome *shape) {
    return min_size(MOST_GENOMES_IN_A_TEXT, ((size_t)1 << 30) / genome_bytes(shape));
}

bool check_count(const forage_genome *shape, const Found *found, forage_error *error) {
    return found->count <= most_genomes(shape) ||
           bad_input(error, "it holds more than the limit of %zu genomes", most_genomes(shape));
}

/* Where the next goes; NULL past the limit, which is refused at the end. */
static void *make_room(const forage_genome *shape, Found *found) {
    size_t bytes = genome_bytes(shape), count = found->count;
    if (count > most_genomes(shape)) return NULL;
    if (!(count & (count - 1))) {
        found->genomes = reallocate(found->genomes, 2 * count + 1, bytes);
        found->remarks = reallocate(found->remarks, 2 * count + 1, sizeof *found->remarks);
    }
    found->remarks[count] = (Remark){0};
    return found->genomes + count * bytes;
}

static void remark_free(Remark *remark) {
    free(remark->fault);
    json_decref(remark->fields);
    *remark = (Remark){0};
}

bool add_exactly(const forage_genome *shape, const char *text, Found *found, forage_error *error) {
    void *genome = make_room(shape, found);
    bool read = !genome || parse_exactly(shape, text, ALL_GENES, genome, error);
    found->count += genome && read;
    return read;
}

void add_values(const forage_genome *shape, const double *values, const forage_error *fault,
                Remark remark, Found *found) {
    uint8_t *genome = make_room(shape, found);
    if (fault) remark.fault = formatted("%s", fault->message);
    if (genome && !fault && !shape->digits) memcpy(genome, values, genome_bytes(shape));
    for (size_t gene = 0; genome && shape->digits && !remark.fault && gene < shape->length;
         gene++) {
        if (values[gene] == clamp(floor(values[gene]), 0, shape->digits - 1))
            genome[gene] = (uint8_t)values[gene];
        else
            remark.fault =
                formatted("gene %zu is not a digit from 0 to %d", gene + 1, shape->digits - 1);
    }
    if (genome) found->remarks[found->count++] = remark;
    else remark_free(&remark);
}

static void take_text(char **from, char **to) {
    if (*to) return;
    *to = *from;
    *from = NULL;
}

void found_take(const forage_genome *shape, Found *part, Found *found) {
    size_t bytes = genome_bytes(shape);
    void *genome;
    for (size_t i = 0; i < part->count && (genome = make_room(shape, found)); i++) {
        memcpy(genome, part->genomes + i * bytes, bytes);
        found->remarks[found->count++] = part->remarks[i];
        part->remarks[i] = (Remark){0};
    }
    take_text(&part->label, &found->label);
    take_text(&part->stray, &found->stray);
}

static void move_to(size_t bytes, size_t to, size_t from, const Found *found) {
    if (to == from) return;
    remark_free(&found->remarks[to]);
    memcpy(found->genomes + to * bytes, found->genomes + from * bytes, bytes);
    found->remarks[to] = found->remarks[from];
    found->remarks[from] = (Remark){0};
}

static void keep_first(size_t count, Found *found) {
    while (found->count > count) remark_free(&found->remarks[--found->count]);
}

bool found_pick(const forage_genome *shape, size_t number, Found *found, forage_error *error) {
    if (!number || number > found->count)
        return bad_input(error, "its genomes are numbered from 1 to %zu", found->count);
    move_to(genome_bytes(shape), 0, number - 1, found);
    keep_first(1, found);
    return true;
}

bool found_carry(const forage_genome *from, const forage_genome *to, Found *found,
                 forage_error *error) {
    if (from->digits || to->digits) return check_carriage(from, to, error);
    if (!check_count(to, found, error)) return false;
    Carriage carriage = carriage_open(from, to);
    double *carried = allocate(found->count, genome_bytes(to));
    for (size_t i = 0; i < found->count; i++) {
        Remark *remark = &found->remarks[i];
        const double *genome = (const double *)(void *)found->genomes + i * from->length;
        if (!remark->fault && !carry(&carriage, genome, carried + i * to->length, error))
            remark->fault = formatted("%s", error->message);
    }
    free(found->genomes);
    found->genomes = (uint8_t *)carried;
    if (carriage.stray && !found->stray) found->stray = formatted("%s", carriage.stray);
    carriage_close(&carriage);
    return !found->stray || found->leeway != LEEWAY_NONE ||
           bad_input(error, "it has the gene '%s', which these genes lack", found->stray);
}

ShortText found_place(const Found *found, size_t index) {
    ShortText place = {""};
    size_t line = found->remarks[index].line;
    if (line || found->admission.offered > 1)
        snprintf(place.text, sizeof place.text, line ? "line %zu" : "genome %zu",
                 line ? line : index + 1);
    return place;
}

static bool admit_one(const forage_genome *shape, size_t index, Found *found, forage_error *error) {
    Remark *remark = &found->remarks[index];
    void *genome = found->genomes + index * genome_bytes(shape);
    if (remark->fault) return bad_input(error, "%s", remark->fault);
    return shape->digits ? genome_check(shape, genome, error)
                         : genome_admit(shape, found->leeway, genome, &remark->moved, error);
}

bool found_admit(const forage_genome *shape, Found *found, forage_error *error) {
    size_t kept = 0;
    found->admission.offered = found->count;
    for (size_t i = 0; i < found->count; i++) {
        if (admit_one(shape, i, found, error)) {
            found->admission.moved += found->remarks[i].moved;
            move_to(genome_bytes(shape), kept++, i, found);
            continue;
        }
        ShortText place = found_place(found, i);
        admission_leave_out(&found->admission, place.text, error->message);
        if (*place.text) error_add_context(error, place.text);
        if (found->leeway == LEEWAY_NONE || found->count == 1) return false;
    }
    keep_first(kept, found);
    AUTO_FREE char *text = admission_text(&found->admission, "genomes");
    return kept || bad_input(error, "%s", text);
}

void found_free(Found *found) {
    keep_first(0, found);
    free(found->genomes);
    free(found->remarks);
    free(found->label);
    free(found->stray);
    admission_free(&found->admission);
}

bool check_single(size_t count, forage_error *error) {
    return count == 1 ||
           bad_input(error,
                     "it holds %zu genomes, and one is needed; pick one as FILE:1 to FILE:%zu",
                     count, count);
}
