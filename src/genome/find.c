#include "genome/find.h"

#include "base/json.h"
#include "genome/find_json.h"
#include "genome/find_pieces.h"
#include "genome/find_table.h"
#include "genome/format.h"
#include "genome/header.h"

#include <stdlib.h>
#include <string.h>

static bool add_formatted(const forage_genome *shape, const char *text, Found *found) {
    forage_error error;
    return split_formatted(shape, text, NULL) && add_exactly(shape, text, found, &error);
}

/* The line "genome ..." of a run's summary, whose other figures could pass for a short genome. */
static bool add_from_summary(const forage_genome *shape, const char *text, Found *found) {
    static const char label[] = "\ngenome  ";
    for (const char *line = text; (line = strstr(line, label));) {
        line += strlen(label);
        AUTO_FREE char *genome = formatted("%.*s", (int)strcspn(line, "\n"), line);
        add_formatted(shape, genome, found);
    }
    return found->count > 0;
}

static bool find_all(const forage_genome *shape, const char *text, const json_t *records,
                     Found *found, forage_error *error) {
    if (add_formatted(shape, text, found) || add_from_summary(shape, text, found)) return true;
    bool applies;
    bool sound = find_in_json(shape, records, found, &applies, error);
    if (!applies && strpbrk(text, "\r\n"))
        sound = find_in_table(shape, text, found, &applies, error);
    if (!applies) sound = find_in_pieces(shape, text, found, error);
    return sound && check_count(shape, found, error);
}

void mark_with_genes(const json_t *description, char **text) {
    bool has_names = strcmp(json_text_at(json_array_get(description, 0), "type"), "digit") != 0;
    AUTO_FREE char *line = description && has_names ? json_line(description) : NULL;
    if (line) append(text, GENES_MARK "%s", line);
}

/* Cuts off the text at that mark, and returns what followed it; NULL if it has none. */
static char *cut_at(char *text, const char *mark) {
    char *place = strstr(text, mark);
    if (place) *place = '\0';
    return place ? place + strlen(mark) : NULL;
}

/* As in a champion's file. Records that disagree could not be read as one shape. */
static bool genes_of_records(const json_t *records, json_t **description, forage_error *error) {
    json_t *first = json_object_get(json_array_get(records, 0), GENES_KEY), *record;
    size_t i;
    json_array_foreach (records, i, record) {
        json_t *own = json_object_get(record, GENES_KEY);
        if (own && !json_equal(own, first))
            return bad_input(error, "record %zu has other genes than the first", i + 1);
    }
    *description = json_incref(first);
    return true;
}

/* `marked` (optional) begins with the description of the genes that the text was written for. */
static bool add_part(const forage_genome *shape, const char *text, const char *marked, Found *found,
                     forage_error *error) {
    json_auto_t *records = json_records(text);
    json_auto_t *description = marked ? json_loads(marked, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    if (marked && !description) return bad_input(error, "its line of gene types is damaged");
    if (!marked && !genes_of_records(records, &description, error)) return false;
    forage_genome origin = {0};
    bool from_run = description && !shape->digits;
    if (from_run && !shape_from_description(description, &origin, error)) return false;
    if (from_run && found->leeway == LEEWAY_ROUND) found->leeway = LEEWAY_MOVE;
    Found part = {found->leeway, found->label_column, found->wants_fields};
    bool read = find_all(from_run ? &origin : shape, text, records, &part, error);
    if (!read && marked && from_run) error_add_context(error, "by its line of gene types");
    read = read && (!from_run || found_carry(&origin, shape, &part, error));
    if (read) found_take(shape, &part, found);
    found_free(&part);
    shape_close(&origin);
    return read && check_count(shape, found, error);
}

bool find_genomes(const forage_genome *shape, const char *text, Found *found, forage_error *error) {
    AUTO_FREE char *body = formatted("%s", text);
    const char *pick = cut_at(body, PICK_MARK);
    char *part = body;
    do {
        char *marked = cut_at(part, GENES_MARK);
        if (!add_part(shape, part, marked, found, error)) return false;
        part = marked ? strchr(marked, '\n') : NULL;
    } while (part && *next_row(part));
    return (!pick || found_pick(shape, strtoull(pick, NULL, 10), found, error)) &&
           found_admit(shape, found, error);
}

static bool parse_single(const forage_genome *shape, const char *text, void *genome,
                         forage_error *error) {
    Found found = {0};
    bool read = find_genomes(shape, text, &found, error) && check_single(found.count, error);
    if (read) memcpy(genome, found.genomes, genome_bytes(shape));
    found_free(&found);
    return read;
}

bool forage_genome_parse(const forage_genome *shape, const char *text, void *genome,
                         forage_error *error) {
    if (shape->index) return parse_single(shape, text, genome, error);
    forage_genome opened;
    bool parsed = shape_open(shape, &opened, error) && parse_single(&opened, text, genome, error);
    shape_close(&opened);
    return parsed;
}
