#include "fuzz.h"

#include "simulator/reply.h"

#include <jansson.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char first[] = "score", second[] = "é";
    for (size_t count = 1; count <= 2; count++) {
        Keys keys = {{first, second}, count};
        keys.folds[1] = FOLD_EXCESS;
        AUTO_REPLY reply = {0};
        forage_error error;
        bool read = reply_read((const char *)bytes, size, &keys, &reply, &error) == REPLY_READ;
        if (!read) require_one_line(&error);
        /* Whatever is strict JSON means what Jansson says. */
        json_auto_t *strict = json_loadb((const char *)bytes, size, JSON_DECODE_ANY, NULL);
        const json_t *score = json_is_object(strict) ? json_object_get(strict, first) : strict;
        if (read && json_is_number(score)) require(reply.by_key[0] == json_number_value(score));
        if (count == 1 && json_is_number(score) && !read)
            require(strstr(error.message, "twice") || strstr(error.message, "not a number") ||
                    size > 400 || memchr(bytes, '\0', size));
    }
    return 0;
}
