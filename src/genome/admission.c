#include "genome/admission.h"

#include "base/json.h"
#include "genome/kinds/choices.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <math.h>

static double allowed(const forage_gene *gene, Leeway leeway, double value, bool *moved) {
    const double round_off = 1e-6 * gene->step; /* others write 0.9000000000000001 */
    double nearest = gene_nearest(gene, value);
    if (value == nearest) return value;
    if (fabs(value - nearest) <= round_off) return nearest;
    bool rounds = gene->min == gene->max || (gene->step > 0 && fabs(value - nearest) < gene->step);
    bool may_move = leeway >= (rounds ? LEEWAY_ROUND : LEEWAY_MOVE);
    *moved |= may_move;
    return may_move ? nearest : value;
}

bool genome_admit(const forage_genome *shape, Leeway leeway, double *genome, bool *moved,
                  forage_error *error) {
    for (size_t gene = 0; gene < shape->length; gene++) {
        if (isnan(genome[gene])) genome[gene] = gene_default(shape, gene);
        else genome[gene] = allowed(&shape->genes[gene], leeway, genome[gene], moved);
    }
    for (size_t gene = 0; gene < shape->length; gene++) {
        const forage_gene *row = &shape->genes[gene];
        if (!row_is_active(row, genome)) continue;
        if (isnan(genome[gene]))
            return bad_input(error, "the gene '%s' is missing, and has no default", row->name);
        if (row->min == row->max && genome[gene] != row->min)
            return bad_input(error, "the gene '%s' is fixed at another value", row->name);
    }
    genome_rest(shape, genome);
    return genome_check(shape, genome, error);
}

bool take_unknown(const forage_gene *gene, const char *text, double *value, forage_error *error) {
    *value = INFINITY;
    if (gene->min == gene->max) return true;
    return gene->type == FORAGE_GENE_CHOICE
               ? refuse_choice(gene, text, error)
               : bad_input(error, "the gene '%s' needs a number, not '%.24s'", gene->name, text);
}

/* Causes that differ only in their figures are one. */
void admission_leave_out(Admission *admission, const char *place, const char *cause) {
    enum { MOST_CAUSES = 5 };
    AUTO_FREE char *key = formatted("%s", cause);
    size_t letters = 0;
    for (const char *c = cause; *c; c++)
        if (isalpha((unsigned char)*c) && *c != 'e') key[letters++] = *c;
    key[letters] = '\0';
    admission->left_out++;
    if (!admission->causes) admission->causes = json_object();
    json_t *known = json_object_get(admission->causes, key);
    AUTO_FREE char *example = formatted("%s%s%s", place, *place ? ": " : "", cause);
    if (known)
        json_integer_set(json_object_get(known, "count"), json_integer_at(known, "count") + 1);
    else if (json_object_size(admission->causes) < MOST_CAUSES)
        json_object_set_new(admission->causes, key,
                            json_pack("{si so}", "count", 1, "example", json_label(example)));
}

char *admission_text(const Admission *admission, const char *things) {
    char *text = formatted("used %zu of %zu %s", admission->offered - admission->left_out,
                           admission->offered, things);
    if (admission->moved)
        append(&text, ", %zu moved to the nearest allowed values", admission->moved);
    json_int_t others = (json_int_t)admission->left_out;
    const char *key;
    json_t *cause;
    json_object_foreach (admission->causes, key, cause) {
        json_int_t count = json_integer_at(cause, "count");
        append(&text, "; left out %lld (%s%.160s)", count, count > 1 ? "such as " : "",
               json_text_at(cause, "example"));
        others -= count;
    }
    if (others) append(&text, "; left out %lld for other causes", others);
    return text;
}

void admission_free(Admission *admission) { json_decref(admission->causes); }
