#include "genome/format.h"

#include "base/text.h"
#include "genome/kinds/choices.h"

#include <forage/toolkit.h>
#include <string.h>

char *genome_format(const forage_genome *shape, const void *genome) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) fatal("out of memory");
    for (size_t gene = 0; gene < shape->length; gene++) {
        if (gene && !shape->digits) putc_unlocked(',', out);
        gene_kind(shape, gene)->print(shape, gene, genome, out);
    }
    if (fclose(out)) fatal("out of memory");
    return text;
}

bool split_formatted(const forage_genome *shape, const char *text, Word *words) {
    text += strspn(text, " \t");
    for (size_t gene = 0; gene < shape->length; gene++) {
        bool is_choice = !shape->digits && shape->genes[gene].type == FORAGE_GENE_CHOICE;
        size_t length = !is_choice     ? strspn(text, "0123456789+-.e")
                        : *text == '"' ? quoted_length(text)
                                       : plain_word_length(text);
        if (words) words[gene] = (Word){text, text, length};
        text += length;
        if (!length || shape->digits || (gene + 1 < shape->length && *text++ != ',')) return false;
    }
    return !text[strspn(text, " \t\r\n")];
}
