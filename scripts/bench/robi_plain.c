/* Robi written the obvious way: the yardstick for speed and an independent judge of scores.
 *
 *   robi_plain score GENOME [GAMES [SEED]]    mean score and its standard error
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 10, STEPS = 200, GENES = 243 };
enum { WALL, EMPTY, LITTER };
enum { STAY, UP, DOWN, LEFT, RIGHT, RANDOM, PICK };

static uint64_t state;

static uint64_t next(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

static int between(int low, int high) {
    return low + (int)((next() >> 32) * (uint64_t)(high - low + 1) >> 32);
}

static int play(const uint8_t *genome) {
    static const int dx[] = {0, 0, 0, -1, 1}, dy[] = {0, -1, 1, 0, 0};
    uint8_t cell[SIDE + 2][SIDE + 2] = {{WALL}};
    for (int y = 1; y <= SIDE; y++) {
        uint64_t bits = next();
        for (int x = 1; x <= SIDE; x++) cell[y][x] = EMPTY + (bits >> x & 1);
    }
    int x = 1, y = 1, score = 0;
    for (int step = 0; step < STEPS; step++) {
        int action = genome[81 * cell[y - 1][x] + 27 * cell[y + 1][x] + 9 * cell[y][x - 1] +
                            3 * cell[y][x + 1] + cell[y][x]];
        if (action == RANDOM) action = between(UP, RIGHT);
        if (action == PICK) {
            score += cell[y][x] == LITTER ? 10 : -1;
            cell[y][x] = EMPTY;
        } else if (cell[y + dy[action]][x + dx[action]] == WALL) {
            score -= 5;
        } else {
            x += dx[action];
            y += dy[action];
        }
    }
    return score;
}

static void score(const char *digits, long games) {
    uint8_t genome[GENES];
    for (int i = 0; i < GENES; i++) genome[i] = (uint8_t)(digits[i] - '0');
    double sum = 0, squares = 0;
    for (long game = 0; game < games; game++) {
        double points = play(genome);
        sum += points;
        squares += points * points;
    }
    double mean = sum / games;
    printf("mean %.3f stderr %.3f\n", mean, sqrt((squares / games - mean * mean) / games));
    printf("steps/s %.4g\n", (double)games * STEPS * CLOCKS_PER_SEC / clock());
}

int main(int argc, char **argv) {
    if (argc < 3 || strcmp(argv[1], "score") != 0 || strlen(argv[2]) != GENES ||
        strspn(argv[2], "0123456") != GENES) {
        fputs("usage: robi_plain score GENOME [GAMES [SEED]]\n", stderr);
        return 2;
    }
    state = argc > 4 ? strtoull(argv[4], NULL, 10) : 1;
    score(argv[2], argc > 3 ? strtol(argv[3], NULL, 10) : 1000000);
    return 0;
}
