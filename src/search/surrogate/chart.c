#include "search/surrogate/chart.h"

#include "genome/genome.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

static const forage_gene *gene_of(const Embedding *chart, size_t number) {
    return &chart->space.shape->genes[chart->space.axes[number].gene];
}

Embedding chart_new(const forage_genome *shape, const Population *founders) {
    Embedding chart = {space_new(shape, founders),
                       .choices = allocate(shape->length, sizeof(Choice))};
    chart.numbers = chart.size = chart.space.count;
    for (size_t i = 0; i < chart.numbers; i++) chart.reals += gene_unit(gene_of(&chart, i)) == 0;
    for (size_t i = 0; i < shape->length; i++) {
        if (shape->genes[i].type != FORAGE_GENE_CHOICE || !gene_is_free(shape, i)) continue;
        size_t options = (size_t)shape->genes[i].max + 1;
        chart.choices[chart.size++ - chart.numbers] = (Choice){i, options};
        chart.options += options;
    }
    return chart;
}

void chart_free(Embedding *chart) {
    space_free(&chart->space);
    free(chart->choices);
}

void chart_point(const Embedding *chart, const double *genome, double *point) {
    const Axis *axes = chart->space.axes;
    for (size_t i = 0; i < chart->numbers; i++)
        point[i] = axis_place(&axes[i], genome[axes[i].gene]);
    for (size_t i = chart->numbers; i < chart->size; i++)
        point[i] = genome[chart->choices[i - chart->numbers].gene];
}

void chart_genome(const Embedding *chart, const double *point, double *genome) {
    const Space *space = &chart->space;
    memcpy(genome, space->fixed, genome_bytes(space->shape));
    for (size_t i = 0; i < chart->numbers; i++)
        genome[space->axes[i].gene] = axis_value(space, &space->axes[i], point[i]);
    for (size_t i = chart->numbers; i < chart->size; i++)
        genome[chart->choices[i - chart->numbers].gene] = point[i];
    genomes_settle(space->shape, genome, 1);
}

void chart_settle(const Embedding *chart, double *point) {
    AUTO_FREE double *genome = allocate(1, genome_bytes(chart->space.shape));
    chart_genome(chart, point, genome);
    chart_point(chart, genome, point);
}

void chart_draw(const Embedding *chart, forage_rng *rng, double *point) {
    const Axis *axes = chart->space.axes;
    for (size_t i = 0; i < chart->numbers; i++)
        point[i] = axes[i].start + axes[i].width * forage_rng_uniform(rng);
    for (size_t i = chart->numbers; i < chart->size; i++)
        point[i] = forage_rng_below(rng, (uint32_t)chart->choices[i - chart->numbers].options);
}

double chart_low(const Embedding *chart, size_t number) {
    return axis_place(&chart->space.axes[number], gene_of(chart, number)->min);
}

double chart_high(const Embedding *chart, size_t number) {
    return axis_place(&chart->space.axes[number], gene_of(chart, number)->max);
}

double chart_grain(const Embedding *chart, size_t number, double place) {
    const Axis *axis = &chart->space.axes[number];
    double unit = gene_unit(gene_of(chart, number));
    return unit > 0 && axis->log ? unit / axis_value(&chart->space, axis, place) : unit;
}
