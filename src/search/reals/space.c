#include "search/reals/space.h"

#include "base/random.h"
#include "genome/genome.h"
#include "genome/operators.h"

#include <float.h>
#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static bool can_change(const forage_gene *gene) { return !gene->held && gene->min < gene->max; }

static bool is_axis(const forage_gene *gene) {
    return can_change(gene) &&
           (gene->type == FORAGE_GENE_REAL || gene->type == FORAGE_GENE_INTEGER);
}

size_t space_dimensions(const forage_genome *shape) {
    size_t count = 0;
    for (size_t i = 0; i < shape->length; i++) count += is_axis(&shape->genes[i]);
    return count;
}

bool space_fits(const Problem *problem, forage_error *why_not) {
    const forage_genome *shape = &problem->shape;
    if (problem->goal.objectives != 1) return bad_input(why_not, "takes one objective");
    if (shape->digits) return bad_input(why_not, "takes real and integer genes, not digits");
    for (const forage_gene *gene = shape->genes; gene < shape->genes + shape->length; gene++)
        if (can_change(gene) && !is_axis(gene))
            return bad_input(why_not, "takes real and integer genes, and '%.60s' is %s", gene->name,
                             gene->type == FORAGE_GENE_CHOICE ? "a choice" : "in a permutation");
    return space_dimensions(shape) || bad_input(why_not, "needs a gene that is not held");
}

void suggest_effort(forage_settings *settings, const Problem *problem, size_t population) {
    const double most_genes_played = 4e7;
    forage_suggest(settings, "population", (double)population);
    double n = (double)space_dimensions(&problem->shape);
    double size = forage_settings_real(settings, "population");
    if (!problem->costly) {
        double genomes = fmin(clamp(1000 * n + 50 * n * n, 1e4, 2e5), most_genes_played / n);
        forage_suggest(settings, "generations", fmax(10 * ceil(genomes / size / 10), 100));
    } else if (!forage_settings_count(settings, "generations")) {
        forage_suggest(settings, "budget",
                       fmax(clamp(100 * n, 500, 5000), 30 * size) * (double)problem->games);
    }
}

/* Its bounds, or without them its start range. */
static double gene_extent(const forage_gene *gene) {
    bool is_bounded = gene->min != -NO_BOUND && gene->max != NO_BOUND;
    double low = is_bounded ? gene->min : gene->start_min,
           high = is_bounded ? gene->max : gene->start_max;
    return (gene->log ? forage_log(high) - forage_log(low) : high - low) + DBL_MIN;
}

double space_diversity(const Problem *problem, const Population *population) {
    enum { MOST_PAIRS = 12, MOST_GENES = 16 };
    size_t length = problem->shape.length, pairs = min_size(population->size / 2, MOST_PAIRS);
    /* Many held genes could hide the free ones from a sample. */
    size_t step = 2 * problem->free_genes > length ? divide_up(length, MOST_GENES) : 1, count = 0;
    double sum = 0;
    for (size_t pair = 0; pair < pairs; pair++) {
        const double *a = population_genome(population, pair);
        const double *b = population_genome(population, pair + population->size / 2);
        for (size_t i = pair % step; i < length; i += step) {
            const forage_gene *gene = &problem->shape.genes[i];
            if (!can_change(gene)) continue;
            double apart = fabs(gene->log ? forage_log(a[i]) - forage_log(b[i]) : a[i] - b[i]);
            sum += fmin(apart / gene_extent(gene), 1);
            count++;
        }
    }
    return sum / (double)max_size(count, 1);
}

double axis_place(const Axis *axis, double value) { return axis->log ? forage_log(value) : value; }

double axis_value(const Space *space, const Axis *axis, double place) {
    const forage_gene *gene = &space->shape->genes[axis->gene];
    double value = axis->log ? forage_exp(place) : place;
    if (axis->whole) value = round(value) + 0.0;                                  /* not -0 */
    return value > gene->min ? value < gene->max ? value : gene->max : gene->min; /* nor NaN */
}

/* Narrow beside a bound near zero, where wide bounds often hide a small best value. */
static double bend_width(const Axis *axis, double bound) {
    return axis->whole ? 0 : fmin(axis->width, 1 + fabs(bound)) / 100;
}

static Axis axis_of(const forage_gene *gene, size_t index) {
    Axis axis = {.gene = index, .log = gene->log, .whole = gene->type == FORAGE_GENE_INTEGER};
    double half = axis.whole ? 0.5 : 0, start = axis_place(&axis, gene->start_min - half);
    axis.low = axis_place(&axis, gene->min - half);
    axis.high = axis_place(&axis, gene->max + half);
    axis.width = axis_place(&axis, gene->start_max + half) - start;
    axis.start = start;
    if (axis.width == 0) {
        axis.width = fmin((axis.high - axis.low) / 4, 1 + fabs(start));
        axis.start -= axis.width / 2;
    }
    axis.width = fmax(axis.width, 0x1p-1000);
    axis.straight_low = axis.low + bend_width(&axis, axis.low);
    axis.straight_high = axis.high - bend_width(&axis, axis.high);
    return axis;
}

Space space_new(const forage_genome *shape, const Population *founders) {
    const double *founder = founders->size ? population_genome(founders, 0) : NULL;
    Space space = {shape, 0, allocate(space_dimensions(shape), sizeof(Axis)),
                   allocate(shape->length, sizeof(double))};
    for (size_t i = 0; i < shape->length; i++) {
        space.fixed[i] = founder ? founder[i] : shape->genes[i].start_min;
        if (is_axis(&shape->genes[i])) space.axes[space.count++] = axis_of(&shape->genes[i], i);
    }
    return space;
}

void space_free(Space *space) {
    free(space->axes);
    free(space->fixed);
}

/* A mirror stands one bend's width outside each bound. */
double axis_mirrored(const Axis *axis, double x) {
    double first = axis->low - (axis->straight_low - axis->low),
           last = axis->high + (axis->high - axis->straight_high);
    if (x < first) x = first + (first - x);
    if (x > last) x = last - (x - last);
    if (x >= first) return x;
    double length = last - first, along = fmod(first - x, 2 * length);
    return first + (along > length ? 2 * length - along : along);
}

/* A parabola joins each mirror to the straight. */
static double folded(const Axis *axis, double x) {
    double lower = axis->straight_low - axis->low, upper = axis->high - axis->straight_high;
    double first = axis->low - lower, last = axis->high + upper;
    x = axis_mirrored(axis, x);
    if (x < axis->straight_low) return axis->low + (x - first) * ((x - first) / (4 * lower));
    if (x > axis->straight_high) return axis->high - (last - x) * ((last - x) / (4 * upper));
    return x;
}

double axis_coordinate(const Axis *axis, const double *genome) {
    double lower = axis->straight_low - axis->low, upper = axis->high - axis->straight_high;
    double place = clamp(axis_place(axis, genome[axis->gene]), axis->low, axis->high);
    if (place < axis->straight_low)
        return axis->low + lower * (2 * sqrt((place - axis->low) / lower) - 1);
    if (place > axis->straight_high)
        return axis->high - upper * (2 * sqrt((axis->high - place) / upper) - 1);
    return place;
}

double axis_beside(const Axis *axis, double own, double x) {
    double inside = axis_mirrored(axis, x);
    if (inside == x) return own;
    /* Beyond an odd number of mirrors, space runs backwards. */
    double first = axis->low - (axis->straight_low - axis->low),
           last = axis->high + (axis->high - axis->straight_high);
    double mirrors = ceil((x < first ? first - x : x - last) / (last - first));
    return x + (fmod(mirrors, 2) == 0 ? own - inside : inside - own);
}

double axis_nearest(const Space *space, const Axis *axis, const double *genome, double x) {
    if (!gene_is_active(space->shape, genome, axis->gene)) return x;
    const forage_gene *gene = &space->shape->genes[axis->gene];
    double value = genome[axis->gene], inside = axis_mirrored(axis, x);
    double half_step = fmax(gene->step, axis->whole) / 2, own = axis_coordinate(axis, genome);
    if (half_step > 0)
        own = clamp(inside, value > gene->min ? axis_place(axis, value - half_step) : -INFINITY,
                    value < gene->max ? axis_place(axis, value + half_step) : INFINITY);
    return axis_beside(axis, own, x);
}

void space_genome(const Space *space, const double *point, double *genome) {
    if (space->count < space->shape->length)
        memcpy(genome, space->fixed, genome_bytes(space->shape));
    for (size_t i = 0; i < space->count; i++) {
        const Axis *axis = &space->axes[i];
        double x = point[i];
        bool plain =
            x >= axis->straight_low && x <= axis->straight_high && !(axis->log | axis->whole);
        genome[axis->gene] = plain ? x : axis_value(space, axis, folded(axis, x));
    }
}

void space_point(const Space *space, const double *genome, double *point) {
    for (size_t i = 0; i < space->count; i++) point[i] = axis_coordinate(&space->axes[i], genome);
}

void space_populate(const Space *space, uint64_t seed, int64_t batch, const Population *founders,
                    double step, const Population *players) {
    forage_stream stream = stream_for(seed, STREAM_FIRST_POPULATION, (uint64_t)batch);
    AUTO_FREE double *drawn = allocate(1, genome_bytes(space->shape));
    for (size_t member = 0; member < players->size; member++) {
        forage_rng rng = forage_rng_open(stream, member);
        size_t number = (size_t)batch * players->size + member;
        const double *source =
            founders->size ? population_genome(founders, number % founders->size) : drawn;
        if (!founders->size) genome_draw(space->shape, &rng, drawn);
        bool is_mutant = founders->size && number >= founders->size;
        double *genome =
            memcpy(population_genome(players, member), space->fixed, players->genome_bytes);
        for (const Axis *axis = space->axes; axis < space->axes + space->count; axis++) {
            genome[axis->gene] = source[axis->gene];
            if (!is_mutant) continue;
            double x = axis_coordinate(axis, source) + step * axis->width * forage_rng_normal(&rng);
            genome[axis->gene] = axis_value(space, axis, folded(axis, x));
        }
    }
}
