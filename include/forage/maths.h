/* Maths that gives the same bits on every CPU, which libm's does not. */
#ifndef FORAGE_MATHS_H
#define FORAGE_MATHS_H

#include <forage/random.h>

FORAGE_BEGIN

/* As in <math.h>, for any argument, infinities and NaN included; they set no errno. The error is
 * at most 3.5 units in the last place, and at most 1 for the last three. */
FORAGE_API double forage_sin(double x);
FORAGE_API double forage_cos(double x);
FORAGE_API double forage_tanh(double x);
FORAGE_API double forage_exp(double x);
FORAGE_API double forage_log(double x);
FORAGE_API double forage_pow(double x, double y);

/* A standard normal draw: mean 0, deviation 1, with true tails. It takes one draw of the generator,
 * and now and then a few more. */
FORAGE_API double forage_rng_normal(forage_rng *rng);

FORAGE_END

#endif
