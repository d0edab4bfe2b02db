#include "cli/csv.h"

#include "base/json.h"
#include "base/settings.h"
#include "base/text.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* A packed cell with these bits set, which are a NaN's, has a text's place in the others. */
static const uint64_t TEXT_BITS = 0x7ffc000000000000;

static struct {
    json_t *texts; /* their places; NULL unless the table is being packed */
    uint64_t cells, columns;
} packed;

void csv_begin_packing(void) { packed.texts = json_object(); }

void csv_end_packing(void) {
    const char *text;
    json_t *place;
    json_object_foreach (packed.texts, text, place) fwrite(text, strlen(text) + 1, 1, stdout);
    fwrite((uint64_t[]){packed.cells, packed.columns}, sizeof(uint64_t), 2, stdout);
    json_decref(packed.texts);
    packed.texts = NULL;
}

static void pack_cell(const void *cell, char end) {
    fwrite_unlocked(cell, sizeof(uint64_t), 1, stdout);
    packed.cells++;
    if (end == '\n' && !packed.columns) packed.columns = packed.cells;
}

static void print_cell(const char *text, char end) {
    if (packed.texts) {
        pack_cell(&(uint64_t){TEXT_BITS | json_place_of(packed.texts, text)}, end);
    } else if (strpbrk(text, ",;#\"\t\r\n") ||
               (*text && (*text == ' ' || text[strlen(text) - 1] == ' '))) {
        for (putchar('"'); *text; putchar(*text++))
            if (*text == '"') putchar('"');
        printf("\"%c", end);
    } else {
        fputs_unlocked(text, stdout);
        putchar_unlocked(end);
    }
}

void csv_text(const char *text, char end) {
    char first = text[strspn(text, " \t\r\n")];
    /* A long run of digits, such as a genome, would be rounded as a number. */
    bool long_number = strlen(text) > 15 && !text[strspn(text, "0123456789")];
    AUTO_FREE char *marked = (first && strchr("=+-@", first)) || *text == '\'' || long_number
                                 ? formatted("'%s", text)
                                 : NULL;
    print_cell(marked ? marked : text, end);
}

void csv_result(double value, char end) {
    if (isnan(value) && !packed.texts) print_cell("nan", end);
    else csv_number(value, end);
}

void csv_number(double value, char end) {
    if (packed.texts) {
        pack_cell(&(double){isnan(value) ? NAN : value}, end);
        return;
    }
    if (value == floor(value) && fabs(value) < 0x1p53) printf("%lld", (long long)value);
    else if (!isnan(value)) fputs_unlocked(number_text(value).text, stdout);
    putchar_unlocked(end);
}

void csv_value(const json_t *value, char end) {
    if (!value || json_is_null(value) || json_is_number(value)) {
        csv_number(json_measure_value(value), end);
        return;
    }
    AUTO_FREE char *text = setting_text(value);
    csv_text(text, end);
}

void csv_gene(const forage_genome *shape, const void *genome, size_t gene, char end) {
    double value = gene_number(shape, genome, gene), number;
    const char *choice = !shape->digits && shape->genes[gene].type == FORAGE_GENE_CHOICE
                             ? shape->genes[gene].choices[(size_t)value]
                             : NULL;
    if (!gene_is_active(shape, genome, gene)) csv_number(NAN, end);
    else if (!choice) csv_number(value, end);
    else if (parse_number(choice, strlen(choice), &number) && strlen(choice) <= 15)
        print_cell(choice, end);
    else csv_text(choice, end);
}
