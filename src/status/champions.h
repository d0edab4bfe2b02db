/* A run's champions on disk. champion.json is what marks a run as finished; when the run is made
 * longer, its record moves to champions.json. */
#ifndef STATUS_CHAMPIONS_H
#define STATUS_CHAMPIONS_H

#include "setup/setup.h"
#include "store/archive.h"

/* *champion is the record in champion.json if it belongs to the newest generation, or else NULL. */
bool read_champion(const Archive *archive, json_t **champion, forage_error *error);

/* Writes best.txt, if the record has a genome, and then champion.json. */
bool write_champion(const char *folder, const Setup *setup, const json_t *champion,
                    forage_error *error);

/* The length settings under which a run with this settings.json was crowned. */
json_t *champion_length(const json_t *settings);

/* Moves the record, which gains its "length", to the earlier ones. */
bool retire_champion(const char *folder, json_t *champion, const json_t *settings,
                     forage_error *error);

/* Undoes that, as far as it can. */
void reinstate_champion(const char *folder, const json_t *champion);

/* Those, oldest first; NULL on an error. */
json_t *earlier_champions(const char *folder, forage_error *error);

/* Removes the last of them if it is of the champion's generation, which has then been crowned anew.
 */
bool drop_last_if_same(json_t *earlier, const json_t *champion);

#endif
