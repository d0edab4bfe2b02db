#include "fuzz.h"

#include "simulator/printed.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char first[] = "m", second[] = "a m";
    const Keys keys = {{first, second}, 2};
    AUTO_REPLY reply = {0};
    forage_error error;
    if (printed_read((const char *)bytes, size, true, &keys, &reply, &error) != REPLY_READ)
        require_one_line(&error);
    /* Whatever came before, the last values count. */
    AUTO_BYTES text = {0};
    bytes_add(&text, bytes, size);
    bytes_add_text(&text, "\nm = 1.5\n2 a m\n");
    require(printed_read(text.data, text.size, true, &keys, &reply, &error) == REPLY_READ);
    require(reply.by_key[0] == 1.5 && reply.by_key[1] == 2);
    return 0;
}
