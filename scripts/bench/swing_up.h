/* Cart-pole swing-up: the pole starts hanging down, and a net of 5 inputs, 55 hidden units and one
 * output (385 weights) pushes the cart. Each step scores up to 1, upright in the middle. */
#include <forage/maths.h>
#include <math.h>

enum { INPUTS = 5, HIDDEN = 55, WEIGHTS = (INPUTS + 2) * HIDDEN, STEPS = 250 };

static double squashed(double x) { return x / (1 + fabs(x)); }

static double net(const double *weights, const double *inputs) {
    double hidden[HIDDEN], output = 0;
    for (int unit = 0; unit < HIDDEN; unit++) {
        double sum = weights[INPUTS * HIDDEN + unit];
        for (int i = 0; i < INPUTS; i++) sum += weights[i * HIDDEN + unit] * inputs[i];
        hidden[unit] = squashed(sum) * weights[(INPUTS + 1) * HIDDEN + unit];
    }
    for (int unit = 0; unit < HIDDEN; unit++) output += hidden[unit];
    return squashed(output);
}

static double swing_up(const double *weights, forage_rng *rng) {
    const double gravity = 9.8, mass = 1.1, pole_mass = 0.1, arm = 0.5, tick = 0.02;
    const double track = 2.4, motor = 15, half_turn = 3.141592653589793;
    double x = 0.2 * forage_rng_normal(rng);
    double speed = 0.2 * forage_rng_normal(rng);
    double angle = half_turn + 0.2 * forage_rng_normal(rng);
    double spin = 0.2 * forage_rng_normal(rng), score = 0;
    for (int step = 0; step < STEPS && fabs(x) < track; step++) {
        double sine = forage_sin(angle), cosine = forage_cos(angle);
        score += (1 + cosine) / 2 * (1 - x * x / (track * track));
        double force = motor * net(weights, (double[]){x, speed, sine, cosine, spin});
        double push = (force + pole_mass * arm * spin * spin * sine) / mass;
        double turn = (gravity * sine - cosine * push) /
                      (arm * (4.0 / 3 - pole_mass * cosine * cosine / mass));
        speed += tick * (push - pole_mass * arm * turn * cosine / mass);
        spin += tick * turn;
        x += tick * speed;
        angle += tick * spin;
    }
    return score;
}
