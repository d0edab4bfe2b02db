#include "simulator/outputs.h"

#include <math.h>

void reply_clear(Reply *reply) {
    bytes_keep_last(&reply->names, 0);
    bytes_keep_last(&reply->values, 0);
}

void reply_add(Reply *reply, const char *name, double value) {
    bytes_add(&reply->names, name, strlen(name) + 1);
    bytes_add(&reply->values, &value, sizeof value);
}

void reply_free(Reply *reply) {
    bytes_free(&reply->names);
    bytes_free(&reply->values);
}

Outputs reply_outputs(const Reply *reply) {
    return (Outputs){reply->values.size / sizeof(double), (const void *)reply->values.data,
                     reply->names.data, reply->names.size};
}

static bool find_key(Reply *reply, const char *key, Fold fold, double *value) {
    Outputs outputs = reply_outputs(reply);
    size_t length = strlen(key), elements = 0;
    *value = fold_start(fold);
    const char *name = outputs.names;
    for (size_t i = 0; i < outputs.count; i++, name += strlen(name) + 1) {
        if (strncmp(name, key, length) != 0) continue;
        if (!name[length]) {
            double *own = (double *)(void *)reply->values.data + i;
            *value = *own = fold == FOLD_SQUARES ? *own * *own : *own;
            return true;
        }
        if (fold == FOLD_NONE || name[length] != '[') continue;
        *value = fold_in(fold, *value, outputs.values[i]);
        elements++;
    }
    if (elements) reply_add(reply, key, *value);
    return elements;
}

static bool refuse(const Reply *reply, const char *key, forage_error *error) {
    enum { MOST_SHOWN = 8 };
    Outputs outputs = reply_outputs(reply);
    AUTO_FREE char *others = NULL;
    const char *name = outputs.names;
    for (size_t i = 0; i < min_size(outputs.count, MOST_SHOWN); i++, name += strlen(name) + 1)
        append(&others, "%s'%.40s'", i ? ", " : ", only ", name);
    return bad_input(error,
                     "its result has no '%s'%s%s; give a number for each --objective and "
                     "--constraint, by name",
                     key, others ? others : "", outputs.count > MOST_SHOWN ? " ..." : "");
}

bool reply_settle(Reply *reply, const Keys *keys, forage_error *error) {
    bool found[FORAGE_MAX_MEASURES], is_invalid = false;
    for (size_t key = 0; key < keys->count; key++) {
        found[key] = find_key(reply, keys->names[key], keys->folds[key], &reply->by_key[key]);
        is_invalid |= found[key] && !isfinite(reply->by_key[key]);
    }
    for (size_t key = 0; key < keys->count; key++) {
        if (found[key]) continue;
        if (!is_invalid) return refuse(reply, keys->names[key], error);
        reply_add(reply, keys->names[key], reply->by_key[key] = NAN);
    }
    return true;
}
