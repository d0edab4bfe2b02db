/* Maths that gives the same bits on every CPU, which libm's does not. */
#ifndef FORAGE_MATHS_H
#define FORAGE_MATHS_H

#include <forage/random.h>

FORAGE_BEGIN

/* A standard normal draw: mean 0, deviation 1, with true tails. It takes one draw of the generator,
 * and now and then a few more. */
FORAGE_API double forage_rng_normal(forage_rng *rng);

FORAGE_END

#endif
