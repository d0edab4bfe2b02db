#include "fuzz.h"

#include "live/protocol.h"

static void read_frames(const uint8_t *bytes, size_t size) {
    ServerMessage message;
    forage_error error;
    for (; read_message(bytes, size, "me", 40, &message, &error); size -= message.bytes) {
        if (message.type == MESSAGE_INCOMPLETE) return;
        require(message.bytes >= FRAME_HEADER && message.bytes <= size);
        require(message.type != MESSAGE_TEXT || !strchr(message.text.text, '\033'));
        bytes += message.bytes;
    }
    require_one_line(&error);
}

/* As a stream, and as the body of one frame: few mutations would keep a length right. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    read_frames(bytes, size);
    AUTO_FREE uint8_t *framed = allocate(FRAME_HEADER + size, 1);
    for (int i = 0; i < FRAME_HEADER; i++) framed[i] = (uint8_t)(size >> 8 * i);
    memcpy(framed + FRAME_HEADER, bytes, size);
    read_frames(framed, FRAME_HEADER + size);
    return 0;
}
