/* A genes file; after a NUL, the words of a command that uses those genes. */
#include "fuzz.h"

#include "simulator/values.h"
#include "simulator/words.h"

static void use_genes(const Genes *genes, const char *command) {
    AUTO_FREE double *genome = allocate(genes->length, sizeof *genome);
    size_t length = 0;
    for (size_t row = 0; row < genes->count; row++)
        for (size_t i = 0; i < gene_width(&genes->rows[row]); i++)
            genome[length++] = clamp(genes->rows[row].max, -1e15, 1e15);
    require(length == genes->length);
    AUTO_BYTES text = {0};
    add_genes_as_json(&text, genes, genome);
    json_auto_t *read_back = json_loads(text.data, JSON_REJECT_DUPLICATES, NULL);
    require(read_back && json_object_size(read_back) <= genes->count && !strchr(text.data, '\n'));

    forage_error error;
    AUTO_BYTES words = {0};
    AUTO_BYTES filled = {0};
    if (words_split(command, &words, &error) &&
        words_fill(&words, &(Blanks){genes, genome, 1, "genome.json"}, &filled, &error))
        require(filled.size && !filled.data[filled.size - 1]);
    else require_one_line(&error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    enum { MOST_GENES_USED = 1000 };
    AUTO_FREE char *text = as_text(bytes, size);
    forage_error error;
    Genes genes;
    if (!genes_read(text, &genes, &error)) require_one_line(&error);
    else if (genes.length <= MOST_GENES_USED)
        use_genes(&genes, text + min_size(strlen(text) + 1, size));
    genes_free(&genes);
    return 0;
}
