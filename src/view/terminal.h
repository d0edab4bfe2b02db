/* Taking over the terminal for an animation, and giving it back as it was. */
#ifndef VIEW_TERMINAL_H
#define VIEW_TERMINAL_H

#include <stdbool.h>
#include <termios.h>

typedef struct {
    bool has_keys; /* stdin is a terminal too */
    struct termios before;
} Terminal;

void terminal_enter(Terminal *terminal);
void terminal_leave(const Terminal *terminal);

typedef struct {
    int columns, rows;
} TerminalSize;
TerminalSize terminal_size(void);

enum { KEY_NONE = -1, KEY_UP = 256, KEY_DOWN, KEY_RIGHT, KEY_LEFT };

/* The next key, waiting at most that long. Ctrl-C asks for a stop, and Ctrl-Z suspends. */
int terminal_key(Terminal *terminal, double seconds);

#endif
