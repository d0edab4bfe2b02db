#include "base/random.h"

#include <math.h>

/* Marsaglia and Tsang's ziggurat: layers of equal area cover the curve. Layer i reaches out to
 * edge[i] and up from height[i]; the lowest also stands for the tail. */
enum { LAYERS = 256 };
static const double TAIL_START = 3.6541528853610088, LAYER_AREA = 0.004928673233974658;
static double edge[LAYERS + 1], height[LAYERS + 1];

static double curve(double x) { return forage_exp(-0.5 * x * x); }

__attribute__((constructor)) static void stack_layers(void) {
    edge[1] = TAIL_START;
    height[1] = curve(TAIL_START);
    edge[0] = LAYER_AREA / height[1];
    for (int i = 2; i < LAYERS; i++) {
        height[i] = height[i - 1] + LAYER_AREA / edge[i - 1];
        edge[i] = sqrt(-2 * forage_log(height[i]));
    }
    height[LAYERS] = 1;
}

static double tail(forage_rng *rng) {
    for (;;) {
        double beyond = -forage_log(1 - forage_rng_uniform(rng)) / TAIL_START;
        if (-2 * forage_log(1 - forage_rng_uniform(rng)) > beyond * beyond)
            return TAIL_START + beyond;
    }
}

static inline double normal(forage_rng *rng) {
    for (;;) {
        uint64_t bits = forage_rng_bits(rng), layer = bits % LAYERS;
        double x = ((double)(bits >> 12) * 0x1p-51 + (0x1p-52 - 1)) * edge[layer];
        if (__builtin_expect(fabs(x) < edge[layer + 1], 1)) return x;
        if (!layer) return copysign(tail(rng), x);
        double rise = forage_rng_uniform(rng) * (height[layer + 1] - height[layer]);
        if (height[layer] + rise < curve(x)) return x;
    }
}

double forage_rng_normal(forage_rng *rng) { return normal(rng); }

void rng_normals(forage_rng *rng, double *draws, size_t count) {
    forage_rng own = *rng;
    for (size_t i = 0; i < count; i++) draws[i] = normal(&own);
    *rng = own;
}
