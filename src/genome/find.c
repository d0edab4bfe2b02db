#include "genome/find.h"

#include "genome/find_json.h"
#include "genome/find_pieces.h"
#include "genome/find_table.h"
#include "genome/format.h"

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

/* Cuts off the text at that mark, and returns what followed it; NULL if it has none. */
static const char *cut_at(char *text, const char *mark) {
    char *place = strstr(text, mark);
    if (place) *place = '\0';
    return place ? place + strlen(mark) : NULL;
}

bool find_genomes(const forage_genome *shape, const char *text, Found *found, forage_error *error) {
    AUTO_FREE char *body = formatted("%s", text);
    const char *pick = cut_at(body, PICK_MARK), *marked = cut_at(body, GENES_MARK);
    json_auto_t *records = json_records(body);
    json_auto_t *description = marked ? json_loads(marked, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    if (!description)
        description = json_incref(json_object_get(json_array_get(records, 0), GENES_KEY));
    forage_genome origin = {0};
    bool from_run = description && !shape->digits;
    if (from_run && !shape_from_description(description, &origin, error)) return false;
    if (from_run && found->leeway == LEEWAY_ROUND) found->leeway = LEEWAY_MOVE;
    const forage_genome *written = from_run ? &origin : shape;
    bool read = find_all(written, body, records, found, error) &&
                (!pick || found_pick(written, strtoull(pick, NULL, 10), found, error)) &&
                (!from_run || found_carry(&origin, shape, found, error)) &&
                found_admit(shape, found, error);
    shape_close(&origin);
    return read;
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
