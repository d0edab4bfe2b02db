#include "search/front.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAF_POINTS = 12 };

typedef struct {
    const double *merits;
    size_t turn; /* its place in the sweep */
} Point;

/* In this order, no point comes before one that dominates it. */
static int by_each_objective(const void *left, const void *right, void *objectives) {
    const double *a = ((const Point *)left)->merits, *b = ((const Point *)right)->merits;
    for (size_t i = 0; i < *(const size_t *)objectives; i++)
        if (a[i] != b[i]) return a[i] > b[i] ? -1 : 1;
    return (a > b) - (a < b);
}

/* A point joins the first front whose newest member is below it on the second objective. */
static void sweep_plane(const Point *points, size_t count, size_t *fronts) {
    AUTO_FREE double *newest = allocate(count, sizeof *newest);
    for (size_t turn = 0, open = 0; turn < count; turn++) {
        size_t low = 0;
        for (size_t high = open; low < high;) {
            size_t middle = (low + high) / 2;
            if (newest[middle] >= points[turn].merits[1]) low = middle + 1;
            else high = middle;
        }
        newest[fronts[turn] = low] = points[turn].merits[1];
        open = max_size(open, low + 1);
    }
}

/* A k-d tree over the objectives after the first. Node n has the children 2n and 2n + 1, which
 * halve its points, and it sums up those of them whose turn has passed. */
typedef struct {
    size_t objectives;
    Point *points;
    size_t *fronts;  /* by turn */
    size_t *depths;  /* by node: its last front + 1, or 0 */
    double *corners; /* by node: its best on each objective */
} Tree;

static int by_one_objective(const void *left, const void *right, void *objective) {
    const Point *a = left, *b = right;
    double first = a->merits[*(size_t *)objective], second = b->merits[*(size_t *)objective];
    return first != second ? (first > second ? -1 : 1) : (a->turn > b->turn) - (a->turn < b->turn);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree */
static void plant(const Tree *tree, Point *points, size_t count, size_t level) {
    if (count <= LEAF_POINTS) return;
    size_t objective = 1 + level % (tree->objectives - 1);
    qsort_r(points, count, sizeof *points, by_one_objective, &objective);
    plant(tree, points, count / 2, level + 1);
    plant(tree, points + count / 2, count - count / 2, level + 1);
}

static bool covers(const double *a, const double *b, size_t objectives) {
    bool all = true;
    for (size_t i = 1; i < objectives; i++) all &= a[i] >= b[i];
    return all;
}

/* Raises `front` past those of the node's points that dominate `point`. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree */
static size_t front_behind(const Tree *tree, size_t node, const Point *points, size_t count,
                           Point point, size_t front) {
    if (tree->depths[node] <= front ||
        !covers(tree->corners + node * tree->objectives, point.merits, tree->objectives))
        return front;
    if (count > LEAF_POINTS) {
        front =
            front_behind(tree, 2 * node + 1, points + count / 2, count - count / 2, point, front);
        return front_behind(tree, 2 * node, points, count / 2, point, front);
    }
    for (const Point *other = points; other < points + count; other++)
        if (other->turn < point.turn && covers(other->merits, point.merits, tree->objectives))
            front = max_size(front, tree->fronts[other->turn] + 1);
    return front;
}

static void enter(const Tree *tree, size_t count, size_t place) {
    Point point = tree->points[place];
    for (size_t node = 1;;) {
        double *corner = tree->corners + node * tree->objectives;
        for (size_t i = 1; i < tree->objectives; i++)
            if (!tree->depths[node] || point.merits[i] > corner[i]) corner[i] = point.merits[i];
        tree->depths[node] = max_size(tree->depths[node], tree->fronts[point.turn] + 1);
        if (count <= LEAF_POINTS) return;
        bool upper = place >= count / 2;
        node = 2 * node + upper;
        place -= upper * (count / 2);
        count = upper ? count - count / 2 : count / 2;
    }
}

static void sweep_space(const Point *points, size_t count, size_t objectives, size_t *fronts) {
    size_t nodes = 4 * divide_up(count, LEAF_POINTS) + 1;
    AUTO_FREE Point *planted = allocate(count, sizeof *planted);
    AUTO_FREE size_t *depths = allocate(nodes, sizeof *depths);
    AUTO_FREE size_t *places = allocate(count, sizeof *places);
    AUTO_FREE double *corners = allocate(nodes, objectives * sizeof *corners);
    const Tree tree = {objectives, planted, fronts, depths, corners};
    memcpy(planted, points, count * sizeof *points);
    plant(&tree, planted, count, 0);
    for (size_t place = 0; place < count; place++) places[planted[place].turn] = place;
    for (size_t turn = 0; turn < count; turn++) {
        fronts[turn] = front_behind(&tree, 1, planted, count, points[turn], 0);
        enter(&tree, count, places[turn]);
    }
}

size_t *front_numbers(const Population *population) {
    size_t objectives = population->outcome_count - 1, feasible = 0, next = 0;
    AUTO_FREE Point *points = allocate(population->size, sizeof *points);
    for (size_t i = 0; i < population->size; i++)
        if (population_violation(population, i) == 0)
            points[feasible++].merits = population_outcomes(population, i);
    qsort_r(points, feasible, sizeof *points, by_each_objective, &objectives);
    AUTO_FREE size_t *fronts = allocate(feasible, sizeof *fronts);
    for (size_t turn = 0; turn < feasible; turn++) fronts[turn] = points[turn].turn = turn;
    if (objectives == 2) sweep_plane(points, feasible, fronts);
    if (objectives > 2) sweep_space(points, feasible, objectives, fronts);

    size_t *numbers = allocate(population->size, sizeof *numbers);
    for (size_t turn = 0; turn < feasible; turn++) {
        size_t member = (size_t)(points[turn].merits - population->outcomes) / (objectives + 1);
        numbers[member] = fronts[turn];
        next = max_size(next, fronts[turn] + 1);
    }
    if (feasible == population->size) return numbers;
    AUTO_FREE Ranked *ranking = population_ranking(population);
    for (size_t place = feasible; place < population->size; place++)
        numbers[ranking[place].index] = next++;
    return numbers;
}

Population front_of(const Population *population) {
    AUTO_FREE size_t *numbers = front_numbers(population);
    AUTO_FREE Ranked *ranking = population_ranking(population);
    Population front = population_like(population, population->size);
    front.size = 0;
    for (size_t place = 0; place < population->size && ranking[place].violation == 0; place++)
        if (!numbers[ranking[place].index])
            population_copy(&front, front.size++, population, ranking[place].index);
    return front;
}

void front_reference(const Population *population, double *reference) {
    for (size_t objective = 0; objective + 1 < population->outcome_count; objective++) {
        double worst = NAN, best = NAN;
        for (size_t i = 0; i < population->size; i++) {
            double merit = population_outcomes(population, i)[objective];
            if (!isfinite(merit)) continue;
            worst = fmin(worst, merit);
            best = fmax(best, merit);
        }
        reference[objective] = worst - (best > worst ? best - worst : fmax(fabs(worst), 1)) / 10;
    }
}
