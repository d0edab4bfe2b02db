#include "cli/csv.h"

#include "base/json.h"
#include "base/settings.h"
#include "base/text.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

void csv_text(const char *text, char end) {
    bool quoted =
        strpbrk(text, ",;#\"\t\r\n") || (*text && (*text == ' ' || text[strlen(text) - 1] == ' '));
    char first = text[strspn(text, " \t\r\n")];
    /* A long run of digits, such as a genome, would be rounded as a number. */
    bool long_number = strlen(text) > 15 && !text[strspn(text, "0123456789")];
    if (quoted) putchar('"');
    if ((first && strchr("=+-@", first)) || *text == '\'' || long_number) putchar('\'');
    for (; *text; text++) {
        if (*text == '"') putchar('"');
        putchar(*text);
    }
    if (quoted) putchar('"');
    putchar(end);
}

void csv_number(double value, char end) {
    if (value == floor(value) && fabs(value) < 0x1p53) printf("%lld", (long long)value);
    else if (!isnan(value)) fputs(number_text(value).text, stdout);
    putchar(end);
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
    if (!gene_is_active(shape, genome, gene)) putchar(end);
    else if (!choice) csv_number(value, end);
    else if (parse_number(choice, strlen(choice), &number) && strlen(choice) <= 15)
        printf("%s%c", choice, end);
    else csv_text(choice, end);
}
