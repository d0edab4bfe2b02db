/* Choices: a place in a list that has no order, so no value lies between two others. */
#include "genome/kinds/choices.h"

#include "base/text.h"
#include "genome/kinds/integers.h"
#include "genome/kinds/reals.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <string.h>
#include <strings.h>

static const char *check(forage_gene *row) {
    json_auto_t *seen = json_object();
    size_t count = 0;
    for (; row->choices && row->choices[count]; count++)
        json_object_set_new(seen, row->choices[count], json_null());
    if (!count || json_object_size(seen) != count) return "choices that differ, in UTF-8";
    row->min = 0;
    row->max = (double)count - 1;
    return row->log ? "no log scale, as it is a choice" : integer_kind.check(row);
}

/* Any rule but a redraw takes one of the other choices. */
static void mutate(const Mutation *rule, const forage_genome *shape, size_t gene, forage_rng *rng,
                   void *genome) {
    double *value = (double *)genome + gene;
    uint32_t others = (uint32_t)shape->genes[gene].max;
    if (rule->kind == MUTATE_REDRAW) integer_kind.mutate(rule, shape, gene, rng, genome);
    else *value = ((uint32_t)*value + 1 + forage_rng_below(rng, others)) % (others + 1);
}

static double distance(const forage_genome *shape, GeneSpan span, const void *a, const void *b) {
    (void)shape;
    double different = 0;
    for (size_t gene = span.first; gene < span.end; gene++)
        different += ((const double *)a)[gene] != ((const double *)b)[gene];
    return different;
}

/* The JSON value at the start of `text`, and its length. */
static json_t *value_at(const char *text, size_t *length) {
    json_error_t end;
    json_t *value = strchr("\"[{", *text)
                        ? json_loads(text, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end)
                        : NULL;
    *length = value ? (size_t)end.position : 0;
    return value;
}

static int place_of_value(const forage_gene *row, const json_t *value) {
    for (int place = 0; value && row->choices[place]; place++) {
        json_auto_t *meaning = choice_json(row->choices[place]);
        if (json_equal(meaning, value)) return place;
    }
    return -1;
}

static int place_of_text(const forage_gene *row, const char *text) {
    for (int place = 0; text && row->choices[place]; place++)
        if (!strcmp(row->choices[place], text)) return place;
    return -1;
}

static int place_of_phrase(const forage_gene *row, const char *text, size_t *length) {
    json_auto_t *value = value_at(text, length);
    int place = place_of_text(row, json_string_value(value));
    json_auto_t *meaning = json_is_string(value) ? choice_json(json_string_value(value)) : NULL;
    if (place < 0) place = place_of_value(row, meaning);
    return place >= 0 ? place : place_of_value(row, value);
}

size_t plain_word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_-+./", text[length])))
        length++;
    return length;
}

size_t choice_phrase_at(const forage_gene *row, const char *text) {
    size_t longest = *text == '"' ? plain_word_length(text + 1) : 0;
    if (longest && text[longest + 1] == '"') return 0;
    if (place_of_phrase(row, text, &longest) >= 0) return longest;
    longest = 0;
    for (const char *const *choice = row->choices; *choice; choice++) {
        size_t length = strlen(*choice);
        if (isalpha((unsigned char)**choice) && strchr(*choice, ' ') &&
            !strncmp(text, *choice, length))
            longest = max_size(longest, length);
    }
    return longest;
}

int choice_named(const forage_gene *row, const char *text) {
    int place = place_of_text(row, text);
    json_auto_t *meaning = place < 0 ? choice_json(text) : NULL;
    json_auto_t *string = place < 0 ? json_string(text) : NULL;
    if (place < 0) place = place_of_value(row, meaning);
    if (place < 0) place = place_of_value(row, string);
    return place < 0 ? name_index(row->choices, text) : place;
}

bool refuse_choice(const forage_gene *row, const char *text, forage_error *error) {
    AUTO_FREE char *choices = join_names(row->choices, ", ");
    return bad_input(error, "the gene '%s' is '%.24s', but must be one of %s", row->name, text,
                     choices);
}

int choice_spelt(const forage_gene *row, const Word *word) {
    AUTO_FREE char *text = memcpy(allocate(word->length + 1, 1), word->typed, word->length);
    size_t length;
    int place = place_of_phrase(row, text, &length);
    if (place < 0) place = choice_named(row, text);
    double number, listed;
    if (place >= 0 || !parse_number(word->plain, word->length, &number)) return place;
    for (place = 0; row->choices[place]; place++)
        if (parse_number(row->choices[place], strlen(row->choices[place]), &listed) &&
            listed == number)
            return place;
    return -1;
}

static bool read_words(const forage_genome *shape, GeneSpan span, const Word *words, void *genome,
                       forage_error *error) {
    for (size_t gene = span.first; gene < span.end; gene++, words++) {
        const forage_gene *row = &shape->genes[gene];
        int place = choice_spelt(row, words);
        ((double *)genome)[gene] = place;
        if (place >= 0) continue;
        AUTO_FREE char *text = formatted("%.*s", (int)words->length, words->typed);
        return refuse_choice(row, text, error);
    }
    return true;
}

static const char *chosen(const forage_genome *shape, size_t gene, const void *genome) {
    return shape->genes[gene].choices[(size_t)((const double *)genome)[gene]];
}

static void print(const forage_genome *shape, size_t gene, const void *genome, FILE *out) {
    const char *text = chosen(shape, gene, genome);
    json_auto_t *quoted = !*text || text[plain_word_length(text)] ? json_string(text) : NULL;
    if (quoted) json_dumpf(quoted, out, JSON_ENCODE_ANY);
    else fputs(text, out);
}

static json_t *json(const forage_genome *shape, size_t gene, const void *genome) {
    return choice_json(chosen(shape, gene, genome));
}

const GeneKind choice_kind = {.name = "choice",
                              .check = check,
                              .draw = integers_draw,
                              .mutate = mutate,
                              .cross = cross_uniformly,
                              .distance = distance,
                              .validate = integers_validate,
                              .read = read_words,
                              .print = print,
                              .json = json};
