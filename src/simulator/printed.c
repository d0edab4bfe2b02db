#include "simulator/printed.h"

#include "simulator/labelled.h"

#include <ctype.h>

static ReplyKind read_last_line(const char *text, size_t end, const Keys *keys, Reply *reply,
                                forage_error *error) {
    while (end && isspace((unsigned char)text[end - 1])) end--;
    size_t start = end;
    while (start && text[start - 1] != '\n' && text[start - 1] != '\r') start--;
    /* An object that was printed with indents ends in a lone brace, and starts a line. */
    if (end == start + 1 && text[start] == '}')
        while (start && (text[start] != '{' || text[start - 1] != '\n')) start--;
    return reply_read(text + start, end - start, keys, reply, error);
}

static bool ends_with_object(const char *text, size_t size) {
    while (size && isspace((unsigned char)text[size - 1])) size--;
    return size && text[size - 1] == '}';
}

ReplyKind printed_read(const char *text, size_t size, bool labels_first, const Keys *keys,
                       Reply *reply, forage_error *error) {
    ReplyKind kind = read_last_line(text, size, keys, reply, error);
    if (kind == REPLY_READ && (!labels_first || ends_with_object(text, size))) return kind;
    forage_error doubt;
    LabelsKind labels = labelled_read(text, size, keys, reply, &doubt);
    if (labels == LABELS_READ)
        return reply_settle(reply, keys, error) ? REPLY_READ : REPLY_INCOMPLETE;
    if (kind == REPLY_INCOMPLETE) return kind;
    if (labels == LABELS_DOUBTFUL) *error = doubt;
    else if (kind == REPLY_READ) return read_last_line(text, size, keys, reply, error);
    else forage_error_set(error, error->status, "%s, and %s", error->message, doubt.message);
    return REPLY_GARBLED;
}
