#include "view/page.h"

#include <fnmatch.h>
#include <forage/toolkit.h>
#include <string.h>

/* More than any label shows. Genomes and settings travel as text, in full. */
enum { DIGITS_OF_A_REAL = 15 };

static int write_escaped(const char *text, size_t length, void *stream) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '<') fputs("\\u003c", stream);
        else putc_unlocked(text[i], stream);
    }
    return 0;
}

static bool write_json(FILE *stream, const json_t *data) {
    return !json_dump_callback(data, write_escaped, stream,
                               JSON_COMPACT | JSON_REAL_PRECISION(DIGITS_OF_A_REAL));
}

static void write_each(FILE *stream, const char *pattern, const char *before, const char *after) {
    for (const PageFile *file = page_files; file->name; file++)
        if (!fnmatch(pattern, file->name, 0)) fprintf(stream, "%s%s%s", before, file->text, after);
}

/* Escaped so that it is also a JSON string, and cannot end a script element. */
static void write_as_url(FILE *stream, const PageFile *module) {
    fputs("data:text/javascript;charset=utf-8,", stream);
    for (const unsigned char *c = (const unsigned char *)module->text; *c; c++) {
        if (*c < ' ' || *c > '~' || strchr("\"#%<?\\", *c)) fprintf(stream, "%%%02X", *c);
        else putc_unlocked(*c, stream);
    }
    fprintf(stream, "%%0A//%%23 sourceURL=%s", module->name);
}

/* An import map lets the modules find each other by name, inside the one file. */
static void write_modules(FILE *stream) {
    const char *separator = "";
    fputs("<script type=\"importmap\">{\"imports\": {\n", stream);
    for (const PageFile *file = page_files; file->name; file++) {
        if (fnmatch("*.js", file->name, FNM_PATHNAME)) continue;
        fprintf(stream, "%s\"%s\": \"", separator, file->name);
        write_as_url(stream, file);
        separator = "\",\n";
    }
    fputs("\"}}</script>\n<script type=\"module\">import 'main.js';</script>\n", stream);
}

static bool write_html(FILE *stream, const json_t *data) {
    write_each(stream, "*.html", "", "");
    write_each(stream, "*.css", "<style>\n", "</style>\n");
    fputs("<script type=\"application/json\" id=\"data\">", stream);
    bool written = write_json(stream, data);
    fputs("</script>\n", stream);
    write_each(stream, "libraries/*.LICENSE", "<!--\n", "-->\n");
    write_each(stream, "libraries/*.js", "<script>\n", "</script>\n");
    write_modules(stream);
    return written;
}

static char *as_text(bool write(FILE *, const json_t *), const json_t *data) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream || !write(stream, data) || fclose(stream))
        fatal("out of memory while writing the page");
    return text;
}

char *page_json(const json_t *data) { return as_text(write_json, data); }
char *page_html(const json_t *data) { return as_text(write_html, data); }
