/* Keeping control characters out of what is shown. It calls nothing, so errors can use it. */
#ifndef BASE_PRINTABLE_H
#define BASE_PRINTABLE_H

#include <string.h>

/* The bytes of the control character that `text` starts with; 0 if it starts with none. */
static inline size_t control_length(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    return *c < ' ' || *c == 0x7f ? 1 : c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0 ? 2 : 0;
}

/* Turns control characters into spaces, so that quoted input cannot break a line or steer a
 * terminal. */
static inline void make_printable(char *text) {
    for (; *text; text++) memset(text, ' ', control_length(text));
}

#endif
