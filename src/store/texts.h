/* Numbers for distinct texts, from 0, in the order in which they first came. */
#ifndef STORE_TEXTS_H
#define STORE_TEXTS_H

#include <jansson.h>

/* Start from all zeros. */
typedef struct {
    char *bytes; /* the texts, each with its NUL */
    size_t size, room, count, longest;
    json_t *numbers;
} Texts;

size_t texts_number(Texts *texts, const char *text);
void texts_free(Texts *texts);

#endif
