/* Standard costs over real genes, each turned and shifted by its --instance. Built as a game for
 * forage, and as a library through which pycma pays the very same costs. */
#include <forage/forage.h>
#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST = 1000 };

typedef enum { FREE, SPHERE, ELLIPSOID, CIGAR, DISCUS, POWERS, ROSENBROCK, RASTRIGIN } Cost;
static const char *const costs[] = {"free",   "sphere",     "ellipsoid", "cigar", "discus",
                                    "powers", "rosenbrock", "rastrigin", NULL};

typedef struct {
    Cost cost;
    int length;
    forage_gene genes;
    double best[LONGEST], weights[LONGEST], turn[];
} Numbers;

FORAGE_API Numbers *numbers_new(const char *cost, int length, int instance, double centre,
                                double shift);
FORAGE_API double numbers_cost(const Numbers *numbers, const double *x);

static double dot(const double *a, const double *b, int length) {
    double sum = 0;
    for (int i = 0; i < length; i++) sum += a[i] * b[i];
    return sum;
}

/* Gram and Schmidt's method, on normal draws. */
static void draw_rotation(double *rows, int length, forage_rng *rng) {
    for (double *row = rows; row < rows + length * length; row += length) {
        for (int i = 0; i < length; i++) row[i] = forage_rng_normal(rng);
        for (const double *above = rows; above <= row; above += length) {
            double along = dot(row, above, length);
            for (int i = 0; i < length; i++)
                row[i] = above < row ? row[i] - along * above[i] : row[i] / sqrt(along);
        }
    }
}

Numbers *numbers_new(const char *cost, int length, int instance, double centre, double shift) {
    Numbers *numbers = allocate(1, sizeof *numbers + (size_t)(length * length) * sizeof(double));
    Cost kind = numbers->cost = (Cost)name_index(costs, cost);
    numbers->length = length;
    forage_rng rng = forage_rng_open((forage_stream){(uint64_t)instance, 0}, 0);
    if (kind != FREE) draw_rotation(numbers->turn, length, &rng);
    for (int i = 0; i < length; i++) {
        double place = i / (length - 1.0);
        numbers->best[i] = centre + shift * (2 * forage_rng_uniform(&rng) - 1);
        numbers->weights[i] = kind == ELLIPSOID ? forage_pow(1e6, place)
                              : kind == POWERS  ? 2 + 4 * place
                              : (kind == CIGAR && i) || (kind == DISCUS && !i) ? 1e6
                                                                               : 1;
    }
    return numbers;
}

double numbers_cost(const Numbers *numbers, const double *x) {
    int length = numbers->length;
    double apart[LONGEST], sum = 0, before = 0;
    if (numbers->cost == FREE) return fabs(x[0] - 1) + fabs(x[length - 1] - 2);
    for (int i = 0; i < length; i++) apart[i] = x[i] - numbers->best[i];
    for (int i = 0; i < length; i++) {
        double y = dot(numbers->turn + i * length, apart, length), bend = before * (before + 2) - y;
        switch (numbers->cost) {
        case POWERS: sum += forage_pow(fabs(y), numbers->weights[i]); break;
        case ROSENBROCK: sum += i ? 100 * bend * bend + before * before : 0; break;
        case RASTRIGIN: sum += y * y + 10 - 10 * forage_cos(6.283185307179586 * y); break;
        default: sum += numbers->weights[i] * y * y;
        }
        before = y;
    }
    return sum;
}

static const forage_setting settings[] = {
    {"cost", FORAGE_CHOICE, "sphere", "what to minimise", .choices = costs},
    {"length", FORAGE_INTEGER, "20", "genes", 2, LONGEST},
    {"instance", FORAGE_INTEGER, "1", "decides the turn and the shift", 0, 1e9},
    {"centre", FORAGE_REAL, "0", "of the bounds", -1e9, 1e9},
    {"reach", FORAGE_REAL, "5", "from the centre to a bound", 1e-9, 1e9},
    {"shift", FORAGE_REAL, "4", "the most that a best value lies from the centre", 0, 1e9},
    {0}};

static bool open_numbers(const forage_settings *given, forage_backend backend, forage_world *world,
                         forage_error *error) {
    (void)backend, (void)error;
    int length = (int)forage_settings_integer(given, "length");
    double centre = forage_settings_real(given, "centre");
    double reach = forage_settings_real(given, "reach");
    Numbers *numbers = world->data = numbers_new(forage_settings_text(given, "cost"), length,
                                                 (int)forage_settings_integer(given, "instance"),
                                                 centre, forage_settings_real(given, "shift"));
    numbers->genes = (forage_gene){"x", centre - reach, centre + reach, .count = (size_t)length};
    world->genome = (forage_genome){(size_t)length, .genes = &numbers->genes};
    return true;
}

static void close_numbers(forage_world *world) { free(world->data); }

static double play(const forage_world *world, const void *genome, forage_rng *rng) {
    (void)rng;
    return -numbers_cost(world->data, genome);
}

int main(int argc, char **argv) {
    static const forage_game game = {.name = "numbers",
                                     .settings = settings,
                                     .open = open_numbers,
                                     .close = close_numbers,
                                     .play = play};
    return forage_main(argc, argv, &game);
}
