#include "view/terminal.h"

#include "base/stop.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Another screen, with no cursor and no wrapping of long lines. */
#define ENTER_SCREEN "\033[?1049h\033[?25l\033[?7l"
#define LEAVE_SCREEN "\033[?7h\033[?25h\033[?1049l"

void terminal_enter(Terminal *terminal) {
    terminal->has_keys = tcgetattr(STDIN_FILENO, &terminal->before) == 0;
    if (terminal->has_keys) {
        /* The signal keys arrive as keys, so that the terminal is restored before they act. */
        struct termios raw = terminal->before;
        raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
        raw.c_cc[VMIN] = 1;
        raw.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    }
    fputs(ENTER_SCREEN, stdout);
}

void terminal_leave(const Terminal *terminal) {
    fputs(LEAVE_SCREEN, stdout);
    fflush(stdout);
    if (terminal->has_keys) tcsetattr(STDIN_FILENO, TCSANOW, &terminal->before);
}

TerminalSize terminal_size(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || !size.ws_col || !size.ws_row)
        return (TerminalSize){80, 24};
    return (TerminalSize){size.ws_col, size.ws_row};
}

static int next_byte(const Terminal *terminal, double seconds) {
    struct pollfd input = {terminal->has_keys ? STDIN_FILENO : -1, POLLIN};
    if (poll(&input, 1, (int)ceil(fmax(seconds, 0) * 1000)) <= 0) return KEY_NONE;
    unsigned char byte;
    if (read(STDIN_FILENO, &byte, 1) == 1) return byte;
    stop_request(SIGHUP);
    return KEY_NONE;
}

static int arrow_key(const Terminal *terminal) {
    const double patience = 0.05;
    int opener = next_byte(terminal, patience);
    int letter = opener == '[' || opener == 'O' ? next_byte(terminal, patience) : KEY_NONE;
    return letter >= 'A' && letter <= 'D' ? KEY_UP + letter - 'A' : KEY_NONE;
}

int terminal_key(Terminal *terminal, double seconds) {
    int key = next_byte(terminal, seconds);
    const cc_t *special = terminal->before.c_cc;
    if (key == '\033') return arrow_key(terminal);
    if (key == KEY_NONE || key == _POSIX_VDISABLE) return KEY_NONE;
    if (key == special[VINTR] || key == special[VQUIT]) stop_request(SIGINT);
    if (key == special[VSUSP]) {
        terminal_leave(terminal);
        kill(0, SIGTSTP);
        terminal_enter(terminal);
    }
    return key;
}
