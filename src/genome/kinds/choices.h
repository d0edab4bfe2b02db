/* Finding a choice in a text. */
#ifndef GENOME_KINDS_CHOICES_H
#define GENOME_KINDS_CHOICES_H

#include "genome/kind.h"

/* How much of the start of `text` spells one of the row's choices, in quotes or in several words;
 * 0 if none. */
size_t choice_phrase_at(const forage_gene *row, const char *text);

/* The place of the row's choice that `word` spells, or -1. */
int choice_spelt(const forage_gene *row, const Word *word);
/* The same for a whole text, without quotes around it. */
int choice_named(const forage_gene *row, const char *text);
/* Fails, listing the choices. */
bool refuse_choice(const forage_gene *row, const char *text, forage_error *error);

/* How much of the start of `text` needs no quotes. */
size_t plain_word_length(const char *text);

#endif
