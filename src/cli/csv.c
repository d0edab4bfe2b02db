#include "cli/csv.h"

#include "base/json.h"
#include "base/settings.h"
#include "base/text.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

void csv_text(const char *text, char end) {
    bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    char first = text[strspn(text, " \t\r\n")];
    /* A long run of digits, such as a genome, would be rounded as a number. */
    bool long_number = strlen(text) > 15 && !text[strspn(text, "0123456789")];
    if (quoted) putchar('"');
    if ((first && strchr("=+-@", first)) || long_number) putchar('\'');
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
