/* Small control tasks with random starts, each for a net of its own shape. Eight games play at
 * once, one in each lane, since comparing searches takes millions of them. */
#include <forage/random.h>
#include <stddef.h>
#include <stdint.h>

enum { LANES = 8, MOST_LAYERS = 4, WIDEST = 64, MOST_WEIGHTS = 1000, STATES = 6 };

typedef float Reals __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Bits __attribute__((vector_size(LANES * sizeof(float))));

static const float HALF_TURN = 3.14159265f;

typedef struct {
    Reals state[STATES], seen[WIDEST];
    Reals gust; /* from -1 to 1, and new in each step */
    Bits is_over;
} Scene;

typedef struct {
    int layers[MOST_LAYERS], steps;
    float start[STATES], spread[STATES]; /* a start is uniform, that far either way */
    /* Moves the scene on, writes what the net sees next, and returns a reward of at most 1. */
    Reals (*step)(Scene *scene, const Reals *actions);
} Task;

static Reals all(float x) { return x - (Reals){0}; }
static Reals unless(Bits condition, Reals x) { return (Reals)((Bits)x & ~condition); }
static Reals size_of(Reals x) { return (Reals)((Bits)x & INT32_MAX); }
static Reals within(Reals x, float most) { return (size_of(x + most) - size_of(x - most)) / 2; }

static Reals wrapped(Reals angle) {
    const float rounding = 0x1.8p23f;
    return angle - 2 * HALF_TURN * (angle * (0.5f / HALF_TURN) + rounding - rounding);
}

/* Within 0.001. */
static Reals sine(Reals angle) {
    Reals x = wrapped(angle), arch = x * (4 / HALF_TURN - 4 / HALF_TURN / HALF_TURN * size_of(x));
    return arch * (0.775f + 0.225f * size_of(arch));
}

static Reals cosine(Reals angle) { return sine(angle + HALF_TURN / 2); }

/* Within 0.03 of tanh. */
static Reals squashed(Reals x) {
    x = within(x, 3);
    return x * (27 + x * x) / (27 + 9 * x * x);
}

static void show(Scene *scene, const Reals seen[STATES]) {
    for (int i = 0; i < STATES; i++) scene->seen[i] = seen[i];
}

/* A pole on a cart; the game ends if that leaves its track. Returns the pole's cosine. */
static Reals push_cart(Scene *scene, Reals force, float pole_share, float arm, float tick) {
    Reals *x = scene->state, *speed = x + 1, *angle = x + 2, *spin = x + 3;
    Reals s = sine(*angle), c = cosine(*angle);
    Reals push = force - 0.1f * *speed + pole_share * arm * *spin * *spin * s;
    Reals turn = (9.8f * s - c * push) / (arm * (4.0f / 3 - pole_share * c * c));
    *x += tick * (*speed += tick * (push - pole_share * arm * turn * c));
    *angle += tick * (*spin += tick * turn);
    scene->is_over |= size_of(*x) > 2.4f;
    show(scene, (Reals[STATES]){*x, *speed, sine(*angle), cosine(*angle), *spin});
    return c;
}

static Reals swing_up(Scene *scene, const Reals *actions) {
    Reals upright = push_cart(scene, 10 * actions[0], 0.5f, 0.3f, 0.02f);
    return (1 + upright) / 2 * cosine(scene->state[0] * (HALF_TURN / 4.8f));
}

/* A long, light pole, which scores only above the cart. */
static Reals windy_swing_up(Scene *scene, const Reals *actions) {
    Reals upright = push_cart(scene, 12 * actions[0] + 4 * scene->gust, 0.1f, 0.6f, 0.025f);
    return unless(upright < 0, upright);
}

/* A weak motor, and a cost for using it. */
static Reals thrifty_swing_up(Scene *scene, const Reals *actions) {
    Reals upright = (1 + push_cart(scene, 7 * actions[0] + scene->gust, 0.25f, 0.45f, 0.02f)) / 2;
    return upright * upright * (1 - 0.1f * actions[0] * actions[0] - 0.1f * size_of(*scene->state));
}

/* A ball is to rest in the middle of a beam, whose motor sets only how quickly its turn changes. */
static Reals beam(Scene *scene, const Reals *actions) {
    Reals *x = scene->state, *speed = x + 1, *tilt = x + 2, *spin = x + 3;
    *tilt += 0.04f * (*spin += 0.04f * (5 * actions[0] + scene->gust));
    *x += 0.04f * (*speed += 0.04f * (0.7f * *x * *spin * *spin - 7 * sine(*tilt)));
    scene->is_over |= size_of(*x) > 2;
    show(scene, scene->state);
    return 1 / (1 + 10 * *x * *x);
}

/* The motor is too weak to lift it at once. */
static Reals pendulum(Scene *scene, const Reals *actions) {
    Reals *angle = scene->state, *spin = angle + 1;
    *spin = within(*spin + 0.05f * (15 * sine(*angle) + 6 * actions[0]), 8);
    *angle = wrapped(*angle + 0.05f * *spin);
    show(scene, (Reals[STATES]){cosine(*angle), sine(*angle), *spin});
    return 1 - (*angle * *angle + 0.1f * *spin * *spin) / 10;
}

/* Two links that hang from a hinge, with a motor at their elbow. The tip's height scores. */
static Reals acrobot(Scene *scene, const Reals *actions) {
    Reals *first = scene->state, *second = first + 1, *spin = first + 2, *bend = first + 3;
    Reals s = sine(*second), c = cosine(*second), whole = 3.5f + c, shared = 1.25f + c / 2;
    Reals low = 4.9f * sine(*first + *second);
    Reals high = 14.7f * sine(*first) + low - s * *bend * (*bend / 2 + *spin);
    Reals elbow = (2 * actions[0] + shared / whole * high - s * *spin * *spin / 2 - low) /
                  (1.25f - shared * shared / whole);
    *first += 0.06f * (*spin = within(*spin - 0.06f * (shared * elbow + high) / whole, 8));
    *second += 0.06f * (*bend = within(*bend + 0.06f * elbow, 12));
    show(scene, (Reals[STATES]){cosine(*first), sine(*first), cosine(*second), sine(*second), *spin,
                                *bend});
    return (2 - cosine(*first) - cosine(*first + *second)) / 4;
}

/* It must rock out of a valley, and then stop on the hilltop. */
static Reals mountain_car(Scene *scene, const Reals *actions) {
    Reals *x = scene->state, *speed = x + 1;
    *speed = within(*speed + 0.0015f * actions[0] - 0.0025f * cosine(3 * *x), 0.07f);
    *speed = unless((*x < -1.2f) & (*speed < 0), *speed);
    *x += *speed;
    scene->is_over |= *x > 0.9f;
    show(scene, (Reals[STATES]){*x, 15 * *speed});
    Reals apart = *x - HALF_TURN / 6;
    return 1 / (1 + 20 * apart * apart);
}

/* A drone with two rotors, which is to hover at the origin. */
static Reals drone(Scene *scene, const Reals *actions) {
    Reals *x = scene->state, *y = x + 1, *tilt = x + 2, *speeds = x + 3;
    Reals lift = 9.8f + 4 * (actions[0] + actions[1]);
    *x += 0.04f * (speeds[0] += 0.04f * (2 * scene->gust - lift * sine(*tilt)));
    *y += 0.04f * (speeds[1] += 0.04f * (lift * cosine(*tilt) - 9.8f));
    *tilt += 0.04f * (speeds[2] += 0.04f * 15 * (actions[0] - actions[1]));
    scene->is_over |= size_of(*x) + size_of(*y) > 10;
    show(scene, scene->state);
    return 1 / (1 + *x * *x + *y * *y);
}

/* A car that is to park at the origin, along the x axis. */
static Reals parking(Scene *scene, const Reals *actions) {
    Reals *x = scene->state, *y = x + 1, *heading = x + 2, *speed = x + 3;
    *speed += 0.1f * (3 * actions[0] - *speed);
    *heading += 0.1f * *speed * actions[1];
    Reals s = sine(*heading), c = cosine(*heading);
    *x += 0.1f * *speed * c;
    *y += 0.1f * *speed * s;
    show(scene, (Reals[STATES]){*x, *y, s, c, *speed});
    return 1 / (2 + *x * *x + *y * *y - c);
}

static const char *const task_names[] = {"swing-up", "pendulum", "acrobot", "mountain-car", "windy",
                                         "drone",    "parking",  "thrifty", "beam",         NULL};
static const Task tasks[] = {
    {{5, 16, 16, 1}, 250, {0, 0, HALF_TURN}, {0.35f, 0.35f, 0.35f, 0.35f}, swing_up},
    {{3, 12, 12, 1}, 100, {0}, {HALF_TURN, 1}, pendulum},
    {{6, 32, 1}, 200, {0}, {0.1f, 0.1f, 0.1f, 0.1f}, acrobot},
    {{2, 8, 8, 1}, 250, {-0.5f}, {0.3f}, mountain_car},
    {{5, 55, 1}, 200, {0, 0, HALF_TURN}, {1, 0.5f, 0.5f, 0.5f}, windy_swing_up},
    {{6, 24, 24, 2}, 100, {0}, {2, 2, 0.5f, 1, 1, 1}, drone},
    {{5, 16, 2}, 80, {0}, {3, 3, HALF_TURN}, parking},
    {{5, 16, 16, 1}, 250, {0, 0, HALF_TURN}, {0.5f, 0.5f, 0.5f, 1}, thrifty_swing_up},
    {{4, 20, 20, 1}, 100, {0}, {1.5f, 1, 0.3f, 0.5f}, beam}};

static int weight_count(const Task *task) {
    int count = 0;
    for (int layer = 1; layer < MOST_LAYERS; layer++)
        count += (task->layers[layer - 1] + 1) * task->layers[layer];
    return count;
}

/* Leaves the actions where the inputs were. */
static void think(const Task *task, const Reals *weights, Reals *values) {
    for (int layer = 1; layer < MOST_LAYERS && task->layers[layer]; layer++) {
        int inputs = task->layers[layer - 1], units = task->layers[layer];
        Reals sums[WIDEST];
        for (int unit = 0; unit < units; unit++) {
            Reals sum = *weights++;
            for (int i = 0; i < inputs; i++) sum += *weights++ * values[i];
            sums[unit] = sum;
        }
        for (int unit = 0; unit < units; unit++) values[unit] = squashed(sums[unit]);
    }
}

/* Each lane's mean reward, in percent. */
static Reals play_lanes(const Task *task, const Reals *weights, forage_rng rngs[LANES]) {
    Scene scene = {0};
    for (int lane = 0; lane < LANES; lane++)
        for (int i = 0; i < STATES; i++)
            scene.state[i][lane] =
                task->start[i] + task->spread[i] * (float)(2 * forage_rng_uniform(&rngs[lane]) - 1);
    Reals score = {0}, weather = {0};
    for (int lane = 0; lane < LANES; lane++) weather[lane] = (float)forage_rng_uniform(&rngs[lane]);
    for (int step = 0; step < task->steps; step++) {
        think(task, weights, scene.seen);
        scene.gust = sine(weather * 100 + (float)(step * step % 101));
        score += unless(scene.is_over, task->step(&scene, (Reals[]){scene.seen[0], scene.seen[1]}));
    }
    return score * all(100.0f / (float)task->steps);
}
