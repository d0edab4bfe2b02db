/* A user's game with every kind of gene, and standard problems with several objectives and
 * constraints. All of them minimise f1 and any f2 and f3; `excess` is the constraint. */
#include <forage/forage.h>
#include <math.h>

enum { F1, F2, F3, EXCESS, CITIES = 50 };
static const double PI = 3.141592653589793;

typedef void Measure(const double *x, forage_rng *rng, double *out);

static double square(double x) { return x * x; }

/* Zitzler, Deb and Thiele's problems differ in the shape of the front. */
static double zdt_distance(const double *x, double *out) {
    double sum = 0;
    for (int i = 1; i < 30; i++) sum += x[i];
    out[F1] = x[0];
    return 1 + 9 * sum / 29;
}

static void zdt1(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    double g = zdt_distance(x, out);
    out[F2] = g - sqrt(x[0] * g);
}

static void zdt2(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    double g = zdt_distance(x, out);
    out[F2] = g - x[0] * x[0] / g;
}

static void zdt3(const double *x, forage_rng *rng, double *out) {
    zdt1(x, rng, out);
    out[F2] -= x[0] * forage_sin(10 * PI * x[0]);
}

/* The front is an eighth of the unit sphere. */
static void dtlz2(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    double radius = 1;
    for (int i = 2; i < 12; i++) radius += square(x[i] - 0.5);
    out[F1] = radius * forage_cos(x[0] * PI / 2) * forage_cos(x[1] * PI / 2);
    out[F2] = radius * forage_cos(x[0] * PI / 2) * forage_sin(x[1] * PI / 2);
    out[F3] = radius * forage_sin(x[0] * PI / 2);
}

/* The front is four patches. */
static void dtlz7(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    double g = 1;
    for (int i = 2; i < 22; i++) g += 9 * x[i] / 20;
    out[F3] = 3 * (1 + g);
    for (int i = 0; i < 2; i++) {
        out[F1 + i] = x[i];
        out[F3] -= x[i] * (1 + forage_sin(3 * PI * x[i]));
    }
}

/* Osyczka and Kundu's problem, whose front runs along its six constraints. */
static void osy(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    const double limits[] = {(2 - x[0] - x[1]) / 2,
                             (x[0] + x[1] - 6) / 6,
                             (x[1] - x[0] - 2) / 2,
                             (x[0] - 3 * x[1] - 2) / 2,
                             (square(x[2] - 3) + x[3] - 4) / 4,
                             (4 - square(x[4] - 3) - x[5]) / 4};
    out[F1] = -25 * square(x[0] - 2) - square(x[1] - 2) - square(x[2] - 1) - square(x[3] - 4) -
              square(x[4] - 1);
    for (int i = 0; i < 6; i++) {
        out[F2] += square(x[i]);
        out[EXCESS] += fmax(limits[i], 0);
    }
}

/* Tanaka's problem, whose front is parts of a wavy constraint. */
static void tnk(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    double radius_squared = square(x[0]) + square(x[1]);
    double wave = (square(x[1]) - square(x[0])) / fmax(radius_squared, 1e-300);
    for (int doubling = 0; doubling < 3; doubling++) wave = 2 * square(wave) - 1; /* cos 16 angle */
    out[F1] = x[0];
    out[F2] = x[1];
    out[EXCESS] = fmax(1 + 0.1 * wave - radius_squared, 0) +
                  fmax(2 * (square(x[0] - 0.5) + square(x[1] - 0.5)) - 1, 0);
}

/* Srinivas and Deb's problem. */
static void srn(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    out[F1] = 2 + square(x[0] - 2) + square(x[1] - 1);
    out[F2] = 9 * x[0] - square(x[1] - 1);
    out[EXCESS] = fmax(square(x[0]) + square(x[1]) - 225, 0) + fmax(x[0] - 3 * x[1] + 10, 0);
}

/* The cities are scattered by a rule that the benchmark can repeat for its peers. */
static double coordinate(double city, unsigned axis) {
    unsigned n = 2 * (unsigned)city + axis + 1;
    return n * n * n * 7919 % 10007 / 10007.0;
}

static double tour_length(const double *order, int count) {
    double length = 0;
    for (int i = 0; i < count; i++) {
        double from = order[i], to = order[(i + 1) % count];
        length += sqrt(square(coordinate(from, 0) - coordinate(to, 0)) +
                       square(coordinate(from, 1) - coordinate(to, 1)));
    }
    return length;
}

static void tour(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    out[F1] = tour_length(x, CITIES);
}

/* The cheapest struts that bear a load of 100: 10 of aluminium, 2.5 thick, which cost 61.25. */
static void struts(const double *x, forage_rng *rng, double *out) {
    (void)rng;
    static const double price[] = {0.2, 0.5, 1.7, 6}, strength[] = {2, 4, 7, 12};
    double thickness = x[0], count = x[1];
    int material = (int)x[2];
    out[F1] = count * (price[material] * square(thickness) + 3);
    out[EXCESS] = 100 - strength[material] * thickness * count;
}

/* Every kind at once, with noise. */
static void medley(const double *x, forage_rng *rng, double *out) {
    struts(x, rng, out);
    out[F1] += square(x[3]) + square(x[4]) + forage_rng_uniform(rng);
    out[F2] = tour_length(x + 5, 6) + square(x[3] - 1) + 10 / x[1];
}

static const char *const materials[] = {"pine", "aluminium", "mild steel", "titanium", NULL};
static const forage_gene medley_genes[] = {
    {"thickness", 0.1, 20, .log = true},
    {"struts", 1, 40, .type = FORAGE_GENE_INTEGER},
    {"material", .type = FORAGE_GENE_CHOICE, .choices = materials},
    {"lean", -2, 2, .count = 2},
    {"order", .type = FORAGE_GENE_PERMUTATION, .count = 6}};
static const forage_gene x30[] = {{"x", 0, 1, .count = 30}}, x12[] = {{"x", 0, 1, .count = 12}},
                         x22[] = {{"x", 0, 1, .count = 22}};
static const forage_gene osy_genes[] = {{"a", 0, 10}, {"b", 0, 10}, {"c", 1, 5},
                                        {"d", 0, 6},  {"e", 1, 5},  {"f", 0, 10}};
static const forage_gene tnk_genes[] = {{"x", 0, 3.141592653589793, .count = 2}};
static const forage_gene srn_genes[] = {{"x", -20, 20, .count = 2}};
static const forage_gene cities[] = {{"city", .type = FORAGE_GENE_PERMUTATION, .count = CITIES}};

static const char *const names[] = {"medley", "struts", "tour", "zdt1", "zdt2", "zdt3",
                                    "dtlz2",  "dtlz7",  "osy",  "tnk",  "srn",  NULL};
static struct Problem {
    Measure *measure;
    size_t length;
    const forage_gene *genes;
} problems[] = {{medley, 11, medley_genes},
                {struts, 3, medley_genes},
                {tour, CITIES, cities},
                {zdt1, 30, x30},
                {zdt2, 30, x30},
                {zdt3, 30, x30},
                {dtlz2, 12, x12},
                {dtlz7, 22, x22},
                {osy, 6, osy_genes},
                {tnk, 2, tnk_genes},
                {srn, 2, srn_genes}};

static const forage_setting settings[] = {
    {"problem", FORAGE_CHOICE, "medley", "what to solve", .choices = names}, {0}};

static bool open_problem(const forage_settings *given, forage_backend backend, forage_world *world,
                         forage_error *error) {
    (void)backend, (void)error;
    size_t i = 0;
    while (!forage_settings_is(given, "problem", names[i])) i++;
    world->data = &problems[i];
    world->genome = (forage_genome){problems[i].length, .genes = problems[i].genes};
    return true;
}

static double play(const forage_world *world, const void *genome, forage_rng *rng, double *out) {
    ((const struct Problem *)world->data)->measure(genome, rng, out);
    return -out[F1];
}

int main(int argc, char **argv) {
    static const forage_game game = {.name = "problems",
                                     .settings = settings,
                                     .open = open_problem,
                                     .play_measured = play,
                                     .measures = {"f1", "f2", "f3", "excess"}};
    return forage_main(argc, argv, &game);
}
