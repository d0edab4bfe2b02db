/* A queue of bytes. It starts zeroed; once added to, `data` is also a C string. */
#ifndef SIMULATOR_BYTES_H
#define SIMULATOR_BYTES_H

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

#define AUTO_BYTES __attribute__((cleanup(bytes_free))) Bytes

typedef struct {
    char *data;
    size_t size, room;
} Bytes;

static inline void bytes_add(Bytes *bytes, const void *data, size_t size) {
    if (!bytes->data || bytes->size + size >= bytes->room) {
        bytes->room = 2 * (bytes->size + size) + 64;
        bytes->data = reallocate(bytes->data, bytes->room, 1);
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->data[bytes->size += size] = '\0';
}

static inline void bytes_add_text(Bytes *bytes, const char *text) {
    bytes_add(bytes, text, strlen(text));
}

static inline void bytes_keep_last(Bytes *bytes, size_t size) {
    if (size >= bytes->size) return;
    memmove(bytes->data, bytes->data + bytes->size - size, size + 1);
    bytes->size = size;
}

static inline void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}

#endif
