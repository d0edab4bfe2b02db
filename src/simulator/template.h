/* An input deck with blanks: {NAME}, {NAME[2]}, {seed} and {cores}, each perhaps with a format, as
 * in {NAME:12.5e}. Every other byte stays as it is, and a value is never read again. */
#ifndef SIMULATOR_TEMPLATE_H
#define SIMULATOR_TEMPLATE_H

#include "simulator/words.h"

typedef struct {
    Bytes text;
    struct Blank *blanks;
    size_t count;
} Template;

/* Free it whether or not this succeeds. */
bool template_read(const char *text, size_t size, const Genes *genes, Template *deck,
                   forage_error *error);
void template_free(Template *deck);

void template_note_uses(const Template *deck, Uses *uses);

/* Adds it to `filled`. Fails if a value is wider than its format, and so would shift the rest. */
bool template_fill(const Template *deck, const Blanks *values, Bytes *filled, forage_error *error);

#endif
