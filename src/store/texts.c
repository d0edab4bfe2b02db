#include "store/texts.h"

#include <forage/toolkit.h>
#include <string.h>

size_t texts_number(Texts *texts, const char *text) {
    const json_t *known = json_object_get(texts->numbers, text);
    if (known) return (size_t)json_integer_value(known);
    if (!texts->numbers) texts->numbers = json_object();
    json_object_set_new_nocheck(texts->numbers, text, json_integer((json_int_t)texts->count));
    size_t size = strlen(text) + 1;
    if (texts->size + size > texts->room)
        texts->bytes = reallocate(texts->bytes, texts->room = 2 * (texts->size + size), 1);
    memcpy(texts->bytes + texts->size, text, size);
    texts->size += size;
    texts->longest = max_size(texts->longest, size);
    return texts->count++;
}

void texts_free(Texts *texts) {
    free(texts->bytes);
    json_decref(texts->numbers);
}
