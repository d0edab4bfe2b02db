#include "fuzz.h"

#include "simulator/template.h"

static const char GENES[] =
    "[{\"name\": \"x\", \"min\": -1e9, \"max\": 1e9},"
    " {\"name\": \"w\", \"type\": \"integer\", \"count\": 2, \"min\": -9, \"max\": 9},"
    " {\"name\": \"c\", \"type\": \"choice\", \"choices\": [\"\", \"-\"]}]";

static size_t count_lines(const Bytes *text) {
    size_t lines = 0;
    for (size_t i = 0; i < text->size; i++) lines += text->data[i] == '\n';
    return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static Genes genes;
    forage_error error;
    if (!genes.count) require(genes_read(GENES, &genes, &error));
    Template deck;
    AUTO_BYTES filled = {0};
    Blanks values = {&genes, (const double[]){-1e-300, -9, 0, (double)(size % 2)}, 7, "", 2};
    if (template_read((const char *)bytes, size, &genes, &deck, &error) &&
        template_fill(&deck, &values, &filled, &error)) {
        require(count_lines(&filled) == count_lines(&deck.text));
        require(deck.count || (filled.size == size && !memcmp(filled.data, bytes, size)));
    } else {
        require_one_line(&error);
    }
    template_free(&deck);
    return 0;
}
