#include "view/page.h"

#include "view/destination.h"
#include "view/players.h"
#include "view/replay.h"

#include <forage/toolkit.h>

/* More than any label shows. Genomes and settings travel as text, in full. */
enum { DIGITS_OF_A_REAL = 10 };

static int write_escaped(const char *text, size_t length, void *stream) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '<') fputs("\\u003c", stream);
        else putc_unlocked(text[i], stream);
    }
    return 0;
}

char *page_json(const json_t *data) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream ||
        json_dump_callback(data, write_escaped, stream,
                           JSON_COMPACT | JSON_REAL_PRECISION(DIGITS_OF_A_REAL)) ||
        fclose(stream))
        fatal("out of memory while writing the page");
    return text;
}

char *page_html(const json_t *data) {
    AUTO_FREE char *json = page_json(data);
    return formatted("%s%s%s", page_head, json, page_tail);
}

bool write_report(const Subject *subject, const char *path, forage_error *error) {
    json_auto_t *data = subject_data(subject, error);
    if (!data) return false;
    if (subject->setup.game && subject->setup.game->replay)
        record_players(&subject->setup, json_object_get(json_object_get(data, "run"), "players"));
    AUTO_FREE char *html = page_html(data);
    return write_page_about(subject->folder, path, html, error);
}
