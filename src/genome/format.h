/* The form in which genome_format writes genes that are not digits. Reading that takes no guess. */
#ifndef GENOME_FORMAT_H
#define GENOME_FORMAT_H

#include "genome/kind.h"

/* Whether the text is a comma list with a plain word or a JSON string for each gene. `words`
 * (optional) gets them. */
bool split_formatted(const forage_genome *shape, const char *text, Word *words);

#endif
