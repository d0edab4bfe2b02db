#include "fuzz.h"

#include "genome/genome.h"

static const forage_gene genes[] = {{"wall", -1e3, 0}, {"a", 0, 1e300}, {"stay", 0, 8}};
static const char *const choices[] = {"a", "cast iron", "[1,2]", "16", "\"1\"", "#", NULL};
static const forage_gene mixed[] = {{"a", .type = FORAGE_GENE_CHOICE, .choices = choices},
                                    {"n", 1, 99, .type = FORAGE_GENE_INTEGER},
                                    {"w", .type = FORAGE_GENE_PERMUTATION, .count = 2}};
static const forage_genome shapes[] = {
    {.length = 5, .digits = 7}, {.length = 3, .genes = genes}, {.length = 4, .genes = mixed}};

/* Whatever is accepted must read back the same from its own text. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    AUTO_FREE char *text = as_text(bytes, size);
    for (const forage_genome *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        AUTO_FREE void *genome = allocate(1, genome_bytes(shape));
        AUTO_FREE void *again = allocate(1, genome_bytes(shape));
        forage_error error;
        if (!forage_genome_parse(shape, text, genome, &error)) {
            require_one_line(&error);
            continue;
        }
        forage_genome opened;
        require(shape_open(shape, &opened, &error));
        AUTO_FREE char *plain = genome_format(&opened, genome);
        shape_close(&opened);
        require(forage_genome_parse(shape, plain, again, &error));
        require(!memcmp(genome, again, genome_bytes(shape)));
    }
    return 0;
}
