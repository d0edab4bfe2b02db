#include "view/watch.h"

#include "base/maths.h"
#include "base/stop.h"
#include "base/text.h"
#include "view/terminal.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { CELL_COLUMNS = 2, TEXT_ROWS = 3 };

/* The longest wait between looks at the terminal's size and the stop flag. */
static const double IDLE_SECONDS = 0.25;

typedef struct {
    const Setup *setup;
    const Contestant *player;
    uint64_t board;
    Replay replay;
    double speed;
    bool paused, coloured;
    const char *line_end;
} Show;

/* Plain ASCII, which reads the same without colour and in any locale. */
typedef struct {
    char text[CELL_COLUMNS + 1];
    const char *colour;
} Glyph;

static Glyph actor_glyph(int index) {
    static const Glyph glyphs[FORAGE_MAX_ACTORS] = {
        {"@ ", "1;97;44"}, {"A ", "1;97;41"}, {"B ", "1;97;45"}, {"C ", "1;30;43"}};
    return glyphs[index];
}

static Glyph glyph_at(const forage_scene *scene, int x, int y) {
    static const Glyph wall = {"##", "90;100"};
    static const Glyph food[] = {{" .", "90"}, {" o", "32"}, {" O", "1;32"}, {" 8", "1;92"}};
    bool inside = x >= 0 && y >= 0 && x < scene->width && y < scene->height;
    uint8_t cell = inside ? scene->cells[y * scene->width + x] : FORAGE_WALL;
    Glyph ground = cell < COUNT_OF(food) ? food[cell] : wall;
    for (int i = 0; i < scene->actor_count; i++) {
        const forage_actor *actor = &scene->actors[i];
        if (actor->out || actor->x != x || actor->y != y) continue;
        Glyph glyph = actor_glyph(i);
        if (cell) glyph.text[1] = ground.text[1];
        return glyph;
    }
    return ground;
}

static void print_glyph(const Show *show, Glyph glyph) {
    if (show->coloured) printf("\033[%sm%s\033[m", glyph.colour, glyph.text);
    else fputs(glyph.text, stdout);
}

typedef struct {
    int first, end;
} CellRange;

/* The cells of one side, with a wall around them, or as many as fit around the player. */
static CellRange visible_range(int side, int room, int player) {
    if (room >= side + 2) return (CellRange){-1, side + 1};
    int centred = player - room / 2;
    int first = (int)clamp(centred, -1, side + 1 - room);
    return (CellRange){first, first + room};
}

/* Text from the game. */
static void print_label(const char *text) {
    AUTO_FREE char *label = formatted("%s", text);
    make_printable(label);
    fputs(label, stdout);
}

static void print_heading(const Show *show) {
    const forage_scene *scene = &show->replay.scene;
    printf("board %llu  step %d/%d  score %.9g  ", (unsigned long long)show->board, scene->step,
           scene->steps, scene->actors[0].score);
    print_label(scene->over ? "game over" : scene->action);
    fputs(show->line_end, stdout);
    if (!scene->title && scene->actor_count == 1) return;
    for (int i = 0; i < scene->actor_count; i++) {
        const forage_actor *actor = &scene->actors[i];
        print_glyph(show, actor_glyph(i));
        print_label(i ? actor->name : "player");
        printf(" %.9g%s  ", actor->score, actor->out ? " (out)" : "");
    }
    if (scene->title) {
        fputs("on ", stdout);
        print_label(scene->title);
    }
    fputs(show->line_end, stdout);
}

static void print_frame(const Show *show, int columns, int rows) {
    const forage_scene *scene = &show->replay.scene;
    print_heading(show);
    CellRange across = visible_range(scene->width, columns, scene->actors[0].x);
    CellRange down = visible_range(scene->height, rows, scene->actors[0].y);
    for (int y = down.first; y < down.end; y++) {
        for (int x = across.first; x < across.end; x++) print_glyph(show, glyph_at(scene, x, y));
        fputs(show->line_end, stdout);
    }
}

static void print_all_frames(Show *show) {
    show->line_end = "\n";
    for (;; replay_step(&show->replay)) {
        print_frame(show, INT32_MAX, INT32_MAX);
        if (show->replay.scene.over || stop_reason() || ferror(stdout)) return;
        putchar('\n');
    }
}

static void draw(const Show *show, const Terminal *terminal, TerminalSize size) {
    fputs("\033[H", stdout);
    print_frame(show, size.columns / CELL_COLUMNS, size.rows - TEXT_ROWS);
    if (terminal->has_keys)
        printf("space %s  . step  +/- speed (%g/s)  n/p board  r restart  q quit",
               show->paused ? "play" : "pause", show->speed);
    fputs("\033[J", stdout);
    fflush(stdout);
}

static void open_board(Show *show, uint64_t board) {
    replay_close(&show->replay);
    show->board = board;
    show->replay = replay_open(show->setup, show->player, board);
}

static void obey(Show *show, int key) {
    switch (key) {
    case ' ': show->paused = !show->paused; break;
    case '.':
    case KEY_RIGHT:
        show->paused = true;
        if (!show->replay.scene.over) replay_step(&show->replay);
        break;
    case '+':
    case '=':
    case KEY_UP: show->speed = fmin(show->speed * 2, FASTEST_SPEED); break;
    case '-':
    case KEY_DOWN: show->speed = fmax(show->speed / 2, SLOWEST_SPEED); break;
    case 'n': open_board(show, show->board + 1); break;
    case 'p': open_board(show, show->board - (show->board > 1)); break;
    case 'r': open_board(show, show->board); break;
    default: break;
    }
}

static void animate(Show *show) {
    const char *no_colour = getenv("NO_COLOR");
    show->coloured = !no_colour || !*no_colour;
    show->line_end = "\033[K\n";
    Terminal terminal;
    terminal_enter(&terminal);
    TerminalSize drawn = {0};
    double stepped = clock_seconds();
    for (int key = KEY_NONE; key != 'q' && !stop_reason();) {
        obey(show, key);
        bool over = show->replay.scene.over, moving = !show->paused && !over;
        if (over && !terminal.has_keys) break;
        bool due = moving && clock_seconds() >= stepped + 1 / show->speed;
        if (due) replay_step(&show->replay);
        if (due || !moving) stepped = clock_seconds();
        TerminalSize size = terminal_size();
        if (due || key != KEY_NONE || size.columns != drawn.columns || size.rows != drawn.rows)
            draw(show, &terminal, size);
        drawn = size;
        double wait = moving ? stepped + 1 / show->speed - clock_seconds() : IDLE_SECONDS;
        key = terminal_key(&terminal, fmin(wait, IDLE_SECONDS));
    }
    terminal_leave(&terminal);
    show->line_end = "\n";
    print_heading(show);
}

void watch(const Setup *setup, const Contestant *player, uint64_t board, double speed) {
    Show show = {setup, player, board, replay_open(setup, player, board), speed};
    /* A frame in one write does not flicker. */
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    const char *kind = getenv("TERM");
    if (isatty(STDOUT_FILENO) && !(kind && !strcmp(kind, "dumb"))) animate(&show);
    else print_all_frames(&show);
    replay_close(&show.replay);
}
