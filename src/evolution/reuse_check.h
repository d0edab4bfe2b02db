/* Whether the simulator still gives the results that are to be reused. */
#ifndef EVOLUTION_REUSE_CHECK_H
#define EVOLUTION_REUSE_CHECK_H

#include "evaluate/evaluator.h"
#include "setup/setup.h"

typedef enum { REUSE_AGREES, REUSE_IS_NOISY, REUSE_DIFFERS, REUSE_CUT_SHORT } ReuseVerdict;

/* Plays a middling member and the best, and then more until the best and any front have all played.
 * `members` is a copy of the setup's: each takes the result that it has now, and *leader is the
 * best. The games are the same in every turn, so the record answers for them. Only with
 * `may_refuse` does it tell a change from chance, and then the error says what differs. */
ReuseVerdict reuse_check(const Setup *setup, Evaluator *evaluator, bool may_refuse,
                         const Population *members, size_t *leader, forage_error *error);

#endif
